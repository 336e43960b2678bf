/** Compares what two versions of a flow make of the same records. */
package io.refinery.service.diff;
