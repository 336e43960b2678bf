package io.refinery.profiles.store;

import java.time.Duration;
import java.time.Instant;

/** Numbers the hours from 1970. */
public final class Hours {
  private static final long MILLIS = Duration.ofHours(1).toMillis();

  private Hours() {}

  /** A record without a timestamp falls in the first hour. */
  public static long of(long timestamp) {
    return Math.max(0, timestamp) / MILLIS;
  }

  public static Instant start(long hour) {
    return Instant.ofEpochMilli(hour * MILLIS);
  }
}
