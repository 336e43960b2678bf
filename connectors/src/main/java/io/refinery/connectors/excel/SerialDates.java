package io.refinery.connectors.excel;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Dates and times as a workbook stores them: days since its epoch, to the millisecond. */
final class SerialDates {
  static final long MILLIS_PER_DAY = 86_400_000;

  /** Excel takes 1900 for a leap year, so its days count evenly only from here. */
  private static final Instant FIRST = Instant.parse("1900-03-01T00:00:00Z");

  private static final Instant END = Instant.parse("+10000-01-01T00:00:00Z");
  private static final Instant EPOCH_1900 = Instant.parse("1899-12-30T00:00:00Z");
  private static final Instant EPOCH_1904 = Instant.parse("1904-01-01T00:00:00Z");
  private static final long FALSE_LEAP_DAY = 60;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private SerialDates() {}

  /** The moment, as if in UTC, or null where the number names none. */
  static @Nullable Instant instant(long millis, boolean from1904) {
    long day = Math.floorDiv(millis, MILLIS_PER_DAY);
    if (day < 0 || (!from1904 && (day == 0 || day == FALSE_LEAP_DAY))) {
      return null;
    }
    Instant instant =
        (from1904 ? EPOCH_1904 : EPOCH_1900)
            .plusMillis(millis)
            .plusMillis(!from1904 && day < FALSE_LEAP_DAY ? MILLIS_PER_DAY : 0);
    return instant.isBefore(END) ? instant : null;
  }

  /** The number for a date, a time or a timestamp, or null where none is exactly it. */
  static @Nullable Double of(Object value) {
    if (value instanceof LocalTime time) {
      return time.toNanoOfDay() % NANOS_PER_MILLI == 0
          ? days(Duration.ofNanos(time.toNanoOfDay()))
          : null;
    }
    Instant instant =
        value instanceof LocalDate date
            ? date.atStartOfDay().toInstant(ZoneOffset.UTC)
            : (Instant) value;
    boolean held =
        !instant.isBefore(FIRST)
            && instant.isBefore(END)
            && instant.get(NANO_OF_SECOND) % NANOS_PER_MILLI == 0;
    return held ? days(Duration.between(EPOCH_1900, instant)) : null;
  }

  private static Double days(Duration span) {
    return (double) span.toMillis() / MILLIS_PER_DAY;
  }
}
