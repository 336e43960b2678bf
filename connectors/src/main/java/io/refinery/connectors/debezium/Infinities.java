package io.refinery.connectors.debezium;

import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The far dates and timestamps that Debezium sends for PostgreSQL's infinity. */
final class Infinities {
  /** By the nanoseconds in a tick, as one unit's infinity is a true time in a finer one. */
  private static final Map<Long, Set<Long>> TICKS_BY_NANOS =
      Map.of(
          1_000_000L,
              Set.of(
                  9223372036825200L,
                  -9223372036832400L,
                  9223372036825200000L,
                  -9223372036832400000L),
          1_000L, Set.of(9223372036825200000L, -9223372036832400000L),
          1L, Set.of(Long.MAX_VALUE, Long.MIN_VALUE));

  /** A snapshot and the log spell a date's differently. */
  private static final Map<String, String> ISO_STRINGS =
      Map.of(
          "+292278994-08-16Z", "infinity",
          "+292269055-12-02Z", "-infinity",
          "-5877611-06-21Z", "infinity",
          "-5877611-06-22Z", "-infinity",
          "+294247-01-10T04:00:25.2Z", "infinity",
          "-290308-12-21T19:59:27.6Z", "-infinity");

  private static final long MOST_DAYS = LocalDate.of(5_874_897, 12, 31).toEpochDay();
  private static final long FEWEST_DAYS = LocalDate.of(-4_713, 1, 1).toEpochDay();

  private Infinities() {}

  static boolean isTicks(long ticks, long nanosPerTick) {
    return TICKS_BY_NANOS.getOrDefault(nanosPerTick, Set.of()).contains(ticks);
  }

  /** A day beyond any that a database holds stands for infinity. */
  static boolean isDay(long day) {
    return day < FEWEST_DAYS || day > MOST_DAYS;
  }

  static boolean isText(String text) {
    return text.equals("infinity") || text.equals("-infinity") || ISO_STRINGS.containsKey(text);
  }

  /** The text, or PostgreSQL's own word for it, which no declared type takes for a date. */
  static @Nullable Object spelt(@Nullable Object value) {
    return value instanceof String text ? ISO_STRINGS.getOrDefault(text, text) : value;
  }
}
