/** Runs a plan's operators on the rows of a stream. */
package io.refinery.stream.operator;
