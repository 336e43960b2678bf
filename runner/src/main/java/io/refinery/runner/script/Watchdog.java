package io.refinery.runner.script;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Holds a sandbox's one working thread to its time. A script is first asked to stop; one that
 * cannot, being deep in a single call, takes its process with it.
 */
final class Watchdog {
  /** The status with which the process ends then. */
  static final int OUT_OF_TIME = 4;

  /** The status with which a JVM ends when its heap is full. */
  static final int OUT_OF_MEMORY = 3;

  private static final Duration COLLECTING = Duration.ofSeconds(2);

  private static final long LOOK_EVERY = Duration.ofMillis(25).toNanos();
  private static final long GRACE = Duration.ofMillis(250).toNanos();

  record Limit(Duration processorTime, boolean onStream) {}

  /** The work on one row. */
  private final class Turn {
    final Limit limit;
    final long processorStart = threads.getCurrentThreadCpuTime();
    final long clockStart = System.nanoTime();
    volatile long overdueAt = -1;
    long collectedAtFirstLook = -1;

    Turn(Limit limit) {
      this.limit = limit;
    }

    /** A heap that is all but full costs the collector's time, not the script's. */
    boolean isThrashing() {
      long collected =
          ManagementFactory.getGarbageCollectorMXBeans().stream()
              .mapToLong(GarbageCollectorMXBean::getCollectionTime)
              .sum();
      if (collectedAtFirstLook < 0) {
        collectedAtFirstLook = collected;
      }
      return collected - collectedAtFirstLook > limit.processorTime.plus(COLLECTING).toMillis();
    }

    void look() {
      long computed = threads.getThreadCpuTime(worker) - processorStart;
      if (!equals(turn)) {
        return;
      } else if (isThrashing()) {
        Runtime.getRuntime().halt(OUT_OF_MEMORY);
      } else if (overdueAt >= 0) {
        if (computed > overdueAt + GRACE) {
          Runtime.getRuntime().halt(OUT_OF_TIME);
        }
      } else if (computed > limit.processorTime.toNanos()
          || (limit.onStream && ScriptTime.stalls(System.nanoTime() - clockStart, computed))) {
        overdueAt = computed;
      }
    }
  }

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final long worker = Thread.currentThread().getId();
  private volatile @Nullable Turn turn;

  /** Watches the thread that makes it. */
  Watchdog() {
    Thread watching = new Thread(this::watch, "watchdog");
    watching.setDaemon(true);
    watching.start();
  }

  void start(Limit limit) {
    turn = new Turn(limit);
  }

  boolean isOverdue() {
    Turn current = turn;
    return current != null && current.overdueAt >= 0;
  }

  /** Gives the nanoseconds of processor time since the start. */
  long stop() {
    Turn ended = turn;
    turn = null;
    return ended == null ? 0 : threads.getCurrentThreadCpuTime() - ended.processorStart;
  }

  private void watch() {
    while (true) {
      LockSupport.parkNanos(LOOK_EVERY);
      Turn current = turn;
      if (current != null) {
        current.look();
      }
    }
  }
}
