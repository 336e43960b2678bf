package io.refinery.benchmark.comparison;

/**
 * What one round cost.
 *
 * @param resident bytes of memory
 * @param liveHeap bytes after a full collection, or NaN where that was not measured
 */
record Sample(long records, double seconds, double cpuSeconds, double resident, double liveHeap) {
  double rate() {
    return records / seconds;
  }

  double cpuMicros() {
    return cpuSeconds * 1e6 / records;
  }
}
