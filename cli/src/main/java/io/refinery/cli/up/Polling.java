package io.refinery.cli.up;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for what another process does, where there is nothing to block on. */
final class Polling {
  private static final long PAUSE_MILLIS = 50;

  private Polling() {}

  /** Whether the condition came true in time. */
  static boolean until(Duration patience, BooleanSupplier condition) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      }
    }
    return true;
  }
}
