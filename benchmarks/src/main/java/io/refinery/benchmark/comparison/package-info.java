/** Runs one workload through Refinery and its peers, and compares them. */
package io.refinery.benchmark.comparison;
