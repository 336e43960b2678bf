package io.refinery.engine.value;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calendar, for a LocalDate, a LocalTime or an Instant, which is seen from the given zone. What
 * cannot be worked out is a {@link Failure}.
 */
public final class Dates {
  private static final int LAST_YEAR = 9999;
  private static final Failure OUT_OF_RANGE =
      new Failure("the result lies outside the years 0 to " + LAST_YEAR);

  /** Weeks are ISO's: Monday is day 1, and week 1 holds the year's first Thursday. */
  public enum Part {
    YEAR(ChronoField.YEAR),
    QUARTER(IsoFields.QUARTER_OF_YEAR),
    MONTH(ChronoField.MONTH_OF_YEAR),
    WEEK(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
    DAY(ChronoField.DAY_OF_MONTH),
    WEEKDAY(ChronoField.DAY_OF_WEEK),
    DAY_OF_YEAR(ChronoField.DAY_OF_YEAR),
    HOUR(ChronoField.HOUR_OF_DAY),
    MINUTE(ChronoField.MINUTE_OF_HOUR),
    SECOND(ChronoField.SECOND_OF_MINUTE);

    @SuppressWarnings("ImmutableEnumChecker") // java.time's fields are immutable.
    private final TemporalField field;

    Part(TemporalField field) {
      this.field = field;
    }
  }

  public enum Unit {
    YEAR(ChronoUnit.YEARS),
    QUARTER(IsoFields.QUARTER_YEARS),
    MONTH(ChronoUnit.MONTHS),
    WEEK(ChronoUnit.WEEKS),
    DAY(ChronoUnit.DAYS),
    HOUR(ChronoUnit.HOURS),
    MINUTE(ChronoUnit.MINUTES),
    SECOND(ChronoUnit.SECONDS),
    MILLISECOND(ChronoUnit.MILLIS);

    @SuppressWarnings("ImmutableEnumChecker") // java.time's units are immutable.
    private final TemporalUnit length;

    Unit(TemporalUnit length) {
      this.length = length;
    }
  }

  private Dates() {}

  /** The value if it is a date, time or timestamp, or ISO text for one; otherwise null. */
  public static @Nullable Temporal read(Object value) {
    TemporalAccessor time = value instanceof String text ? TimeText.parse(text) : null;
    if (time instanceof LocalDateTime local) {
      return local.toInstant(ZoneOffset.UTC);
    } else if (time instanceof OffsetDateTime offset) {
      return offset.toInstant();
    }
    return value instanceof Temporal given ? given : (Temporal) time;
  }

  /** Whether four digits that could be anything are likely to be a year. */
  public static boolean isNearOurs(int year) {
    return year >= 1700 && year < 2200;
  }

  /** A LocalDate or LocalTime as it is, and an Instant as the zone's clocks show it. */
  public static Temporal seenFrom(Temporal time, ZoneId zone) {
    return time instanceof Instant instant ? instant.atZone(zone) : time;
  }

  /** The part, as a Long. A date's hour is 0. */
  public static Object part(Temporal time, Part part, ZoneId zone) {
    Temporal local = time instanceof LocalDate date ? date.atStartOfDay() : seenFrom(time, zone);
    return local.isSupported(part.field) ? local.getLong(part.field) : lacks(time, part);
  }

  /** The start of the year, week, hour or the like that holds the value, in the value's type. */
  public static Object truncate(Temporal time, Unit unit, ZoneId zone) {
    if (time instanceof LocalDate date) {
      return stored(firstDay(date, unit));
    } else if (time instanceof LocalTime clock) {
      return unit.length.isTimeBased() ? clock.truncatedTo(unit.length) : lacks(time, unit);
    }
    ZonedDateTime zoned = Instant.from(time).atZone(zone);
    return stored(
        unit.length.isTimeBased()
            ? zoned.truncatedTo(unit.length)
            : firstDay(zoned.toLocalDate(), unit).atStartOfDay(zone));
  }

  /** The value moved on, in its own type. A month after 31 January is the end of February. */
  public static Object add(Temporal time, long amount, Unit unit, ZoneId zone) {
    Temporal local = seenFrom(time, zone);
    if (!local.isSupported(unit.length)) {
      return lacks(time, unit);
    }
    try {
      return stored(local.plus(amount, unit.length));
    } catch (DateTimeException | ArithmeticException e) {
      return OUT_OF_RANGE;
    }
  }

  /** The whole units from one to the other, as a Long that is negative if they run backwards. */
  public static Object between(Temporal from, Temporal to, Unit unit, ZoneId zone) {
    if ((from instanceof LocalTime) != (to instanceof LocalTime)) {
      return Failure.of(from instanceof LocalTime ? from : to, "is a time of day without a date");
    } else if (from instanceof LocalDate && to instanceof LocalDate && unit.length.isDateBased()) {
      return from.until(to, unit.length);
    }
    Temporal start = onClock(from, zone);
    return start.isSupported(unit.length)
        ? start.until(onClock(to, zone), unit.length)
        : lacks(from, unit);
  }

  private static Temporal onClock(Temporal time, ZoneId zone) {
    return time instanceof LocalDate date ? date.atStartOfDay(zone) : seenFrom(time, zone);
  }

  private static LocalDate firstDay(LocalDate date, Unit unit) {
    return switch (unit) {
      case YEAR -> date.withDayOfYear(1);
      case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> date.withDayOfMonth(1);
      case WEEK -> date.with(DayOfWeek.MONDAY);
      default -> date;
    };
  }

  private static Object stored(Temporal time) {
    int year = time instanceof LocalTime ? 0 : time.get(ChronoField.YEAR);
    if (year < 0 || year > LAST_YEAR) {
      return OUT_OF_RANGE;
    }
    return time instanceof ZonedDateTime zoned ? zoned.toInstant() : time;
  }

  private static Failure lacks(Temporal time, Enum<?> part) {
    String type = Values.describe(Values.typeOf(time));
    String fix = time instanceof LocalDate ? "; convert it to a timestamp first" : "";
    return Failure.of(time, "is " + type + ", which has no " + Text.lower(part.name()) + fix);
  }
}
