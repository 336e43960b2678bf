/** Computes the figures of groups and windows. */
package io.refinery.engine.aggregate;
