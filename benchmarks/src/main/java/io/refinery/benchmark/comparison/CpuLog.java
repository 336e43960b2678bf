package io.refinery.benchmark.comparison;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The processor time of some processes over time, as a round's end is known only afterwards. */
final class CpuLog implements AutoCloseable {
  private static final int SAMPLE_MILLIS = 20;
  private static final int CALM_MILLIS = 300;
  private static final double CALM_CORES = 0.15;

  private final List<Jvm> processes;
  private final NavigableMap<Long, Double> seconds = new ConcurrentSkipListMap<>();
  private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();

  @SuppressWarnings("FutureReturnValueIgnored") // A process that has ended fails its round.
  CpuLog(List<Jvm> processes) {
    this.processes = processes;
    sample();
    sampler.scheduleWithFixedDelay(this::sample, 0, SAMPLE_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** The seconds that were used between two times of the clock. */
  double between(long from, long to) {
    return at(to) - at(from);
  }

  /** Whether the processes have done next to nothing of late. */
  boolean isCalm() {
    long last = seconds.lastKey();
    return last - seconds.firstKey() >= CALM_MILLIS
        && between(last - CALM_MILLIS, last) <= CALM_CORES * CALM_MILLIS / 1e3;
  }

  @Override
  public void close() {
    sampler.shutdownNow();
  }

  private double at(long time) {
    return requireNonNull(seconds.floorEntry(time)).getValue();
  }

  private void sample() {
    seconds.put(System.currentTimeMillis(), processes.stream().mapToDouble(Jvm::cpuSeconds).sum());
  }
}
