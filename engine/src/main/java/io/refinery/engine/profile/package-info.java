/** Computes the statistics of columns, and the drift between two profiles. */
package io.refinery.engine.profile;
