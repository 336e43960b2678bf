package io.refinery.engine.step;

import io.refinery.engine.value.OrderKey;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoField;

/** Keys of a {@link SortedState} that sort as times do, and begin with the time in milliseconds. */
public final class TimeKey {
  private static final int NANOS_IN_A_MILLI = 1_000_000;

  private TimeKey() {}

  public static byte[] of(Instant time, long... ties) {
    ByteBuffer key = ByteBuffer.allocate(Long.BYTES + Integer.BYTES + ties.length * Long.BYTES);
    key.put(OrderKey.of(time.toEpochMilli()))
        .putInt(time.get(ChronoField.NANO_OF_SECOND) % NANOS_IN_A_MILLI);
    for (long tie : ties) {
      key.put(OrderKey.of(tie));
    }
    return key.array();
  }

  /** The least key after all those of this time. */
  public static byte[] after(Instant time) {
    return of(time.plusNanos(1));
  }

  public static Instant timeOf(byte[] key) {
    ByteBuffer stored = ByteBuffer.wrap(key);
    return Instant.ofEpochMilli(stored.getLong() ^ Long.MIN_VALUE).plusNanos(stored.getInt());
  }
}
