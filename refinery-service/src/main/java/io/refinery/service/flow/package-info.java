/** Checks, publishes, renames and deletes flows, and reports their status. */
package io.refinery.service.flow;
