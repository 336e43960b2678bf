/** Sorts and holds on disk the rows that do not fit in memory. */
package io.refinery.runner.spill;
