package io.refinery.runner.script;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds a sandbox's one working thread to its time. That is processor time, so a busy machine
 * rejects no row. A script is first asked to stop; one that cannot, being deep in a single call,
 * takes its process with it.
 */
final class Watchdog {
  /** The status with which the process ends then. */
  static final int OUT_OF_TIME = 4;

  private static final long LOOK_EVERY = Duration.ofMillis(25).toNanos();
  private static final long GRACE = Duration.ofMillis(250).toNanos();

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final long worker = Thread.currentThread().getId();
  private volatile long deadline = Long.MAX_VALUE;
  private volatile long missed = -1;
  private long started;

  /** Watches the thread that makes it. */
  Watchdog() {
    Thread watching = new Thread(this::watch, "watchdog");
    watching.setDaemon(true);
    watching.start();
  }

  void start(Duration limit) {
    started = threads.getCurrentThreadCpuTime();
    deadline = started + limit.toNanos();
  }

  boolean isOverdue() {
    return missed == deadline;
  }

  /** Gives the nanoseconds since the start. */
  long stop() {
    deadline = Long.MAX_VALUE;
    return threads.getCurrentThreadCpuTime() - started;
  }

  private void watch() {
    while (true) {
      LockSupport.parkNanos(LOOK_EVERY);
      long now = threads.getThreadCpuTime(worker);
      long due = deadline;
      if (now - GRACE > due && missed == due) {
        Runtime.getRuntime().halt(OUT_OF_TIME);
      } else if (now > due) {
        missed = due;
      }
    }
  }
}
