package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaMismatchException;
import java.time.Instant;
import java.time.LocalTime;
import org.apache.avro.Schema;

/**
 * Times and timestamps as the counts of milliseconds, microseconds or nanoseconds that Avro has.
 */
final class AvroTimes {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long SECONDS_PER_DAY = 86_400;

  private AvroTimes() {}

  static Instant instant(long ticks, Schema schema) {
    long tick = nanosPerTick(schema);
    long perSecond = NANOS_PER_SECOND / tick;
    return Instant.ofEpochSecond(
        Math.floorDiv(ticks, perSecond), Math.floorMod(ticks, perSecond) * tick);
  }

  static LocalTime time(long ticks, Schema schema) {
    long tick = nanosPerTick(schema);
    if (ticks < 0 || ticks >= SECONDS_PER_DAY * NANOS_PER_SECOND / tick) {
      throw new SchemaMismatchException(ticks + " is not a time of day in " + name(schema));
    }
    return LocalTime.ofNanoOfDay(ticks * tick);
  }

  static long ticks(LocalTime time, Schema schema) {
    return ticks(time, 0, time.toNanoOfDay(), schema);
  }

  static long ticks(Instant instant, Schema schema) {
    return ticks(instant, instant.getEpochSecond(), instant.getNano(), schema);
  }

  private static long ticks(Object value, long seconds, long nanos, Schema schema) {
    long tick = nanosPerTick(schema);
    if (nanos % tick != 0) {
      throw SchemaMismatchException.of(value, "is finer than the target's " + name(schema));
    }
    long perSecond = NANOS_PER_SECOND / tick;
    // Counting back from the next second keeps the very earliest instant in range.
    long borrowed = seconds < 0 ? 1 : 0;
    try {
      return Math.addExact(
          Math.multiplyExact(seconds + borrowed, perSecond), nanos / tick - borrowed * perSecond);
    } catch (ArithmeticException e) {
      throw SchemaMismatchException.of(value, "is out of the range of " + name(schema));
    }
  }

  private static long nanosPerTick(Schema schema) {
    String name = name(schema);
    return name.endsWith("millis") ? 1_000_000 : name.endsWith("micros") ? 1_000 : 1;
  }

  private static String name(Schema schema) {
    return schema.getLogicalType().getName();
  }
}
