package io.refinery.engine.functions;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.Dates.Part;
import io.refinery.engine.value.Dates.Unit;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TimePattern;
import io.refinery.engine.value.Values;
import java.time.Clock;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Functions(Functions.Kind.DATES)
final class DateFunctions {
  private DateFunctions() {}

  @Does(
      help =
          "The year. Like every date function, it sees a timestamp in UTC unless it is given a zone.",
      gives = Type.INTEGER,
      examples = {
        "year('2026-01-31') → 2026",
        "year('2026-12-31T23:30:00Z', 'Europe/Berlin') → 2027"
      })
  static Object year(Temporal date, @Nullable ZoneId zone) {
    return Dates.part(date, Part.YEAR, orUtc(zone));
  }

  @Does(
      help = "The quarter of the year, from 1 to 4.",
      gives = Type.INTEGER,
      examples = "quarter('2026-04-01') → 2")
  static Object quarter(Temporal date, @Nullable ZoneId zone) {
    return Dates.part(date, Part.QUARTER, orUtc(zone));
  }

  @Does(
      help = "The month, from 1 to 12.",
      gives = Type.INTEGER,
      examples = "month('2026-01-31') → 1")
  static Object month(Temporal date, @Nullable ZoneId zone) {
    return Dates.part(date, Part.MONTH, orUtc(zone));
  }

  @Does(
      help = "The ISO week. Week 1 is the one with the year's first Thursday.",
      gives = Type.INTEGER,
      examples = "week('2027-01-01') → 53")
  static Object week(Temporal date, @Nullable ZoneId zone) {
    return Dates.part(date, Part.WEEK, orUtc(zone));
  }

  @Does(help = "The day of the month.", gives = Type.INTEGER, examples = "day('2026-01-31') → 31")
  static Object day(Temporal date, @Nullable ZoneId zone) {
    return Dates.part(date, Part.DAY, orUtc(zone));
  }

  @Does(
      help = "The day of the week, from 1 for Monday to 7 for Sunday.",
      gives = Type.INTEGER,
      examples = "weekday('2026-02-01') → 7")
  static Object weekday(Temporal date, @Nullable ZoneId zone) {
    return Dates.part(date, Part.WEEKDAY, orUtc(zone));
  }

  @Does(
      help = "The hour, from 0 to 23.",
      gives = Type.INTEGER,
      examples = "hour('2026-07-01T09:30:00Z', 'Europe/Berlin') → 11")
  static Object hour(Temporal time, @Nullable ZoneId zone) {
    return Dates.part(time, Part.HOUR, orUtc(zone));
  }

  @Does(
      help = "The minute of the hour.",
      gives = Type.INTEGER,
      examples = "minute('09:30:15') → 30")
  static Object minute(Temporal time, @Nullable ZoneId zone) {
    return Dates.part(time, Part.MINUTE, orUtc(zone));
  }

  @Does(
      help = "The second of the minute.",
      gives = Type.INTEGER,
      examples = "second('09:30:15') → 15")
  static Object second(Temporal time) {
    return Dates.part(time, Part.SECOND, ZoneOffset.UTC);
  }

  @Does(
      help =
          "The date moved by so many of a unit: year, quarter, month, week, day, hour, minute, second or millisecond. A month that is too short gives its last day.",
      keepsType = true,
      examples = {
        "date_add('2026-01-31', 1, 'month') → \"2026-02-28\"",
        "date_add('2026-01-31T09:30:00Z', -90, 'minute') → \"2026-01-31T08:00:00Z\""
      })
  static Object dateAdd(Temporal date, long amount, Unit unit, @Nullable ZoneId zone) {
    return Dates.add(date, amount, unit, orUtc(zone));
  }

  @Does(
      help =
          "The whole days, or other units, from the start to the end. It is negative if the end comes first.",
      gives = Type.INTEGER,
      examples = {
        "date_diff('2026-01-31', '2026-03-01') → 29",
        "date_diff('1990-06-15', '2026-06-14', 'year') → 35"
      })
  static Object dateDiff(Temporal start, Temporal end, @Nullable Unit unit, @Nullable ZoneId zone) {
    return Dates.between(start, end, unit == null ? Unit.DAY : unit, orUtc(zone));
  }

  @Does(
      help =
          "The start of the year, month, hour or other unit that holds the date. Weeks start on Monday.",
      keepsType = true,
      examples = {
        "date_trunc('2026-02-01', 'week') → \"2026-01-26\"",
        "date_trunc('2026-01-31T09:30:00Z', 'day', 'Europe/Berlin') → \"2026-01-30T23:00:00Z\""
      })
  static Object dateTrunc(Temporal date, Unit unit, @Nullable ZoneId zone) {
    return Dates.truncate(date, unit, orUtc(zone));
  }

  @Does(
      help = "The date as text, in a format as convert takes it.",
      gives = Type.STRING,
      examples =
          "format_date('2026-01-31T23:30:00Z', 'd MMM yyyy HH:mm', 'Asia/Tokyo') → \"1 Feb 2026 08:30\"")
  static Object formatDate(Temporal date, TimePattern format, @Nullable ZoneId zone) {
    return format.format(Dates.seenFrom(date, orUtc(zone)));
  }

  @Does(
      help =
          "Reads text in a format as convert takes it. The result is a date, a time or a timestamp, by what the format holds.",
      examples = {
        "parse_date('31.01.2026', 'dd.MM.yyyy') → \"2026-01-31\"",
        "parse_date('31.01.2026 10:30', 'dd.MM.yyyy HH:mm', 'Europe/Berlin') → \"2026-01-31T09:30:00Z\""
      })
  static Term parseDate(Term text, TimePattern format, @Nullable ZoneId zone) {
    Object sample =
        format.parse(format.format(LocalDate.EPOCH.atStartOfDay(ZoneOffset.UTC)).toString());
    Type type =
        sample instanceof LocalDate || sample instanceof LocalTime
            ? Values.typeOf(sample)
            : Type.TIMESTAMP;
    return text.asText()
        .map(type, new Conversion(type, NumberText.PLAIN, List.of(format), orUtc(zone))::apply);
  }

  @Does(
      help = "The moment at which the row is worked on, so a replay or a second run gives another.",
      gives = Type.TIMESTAMP,
      examples = "now() > '2020-01-01' → true")
  static Term now(Call call) {
    call.scope().mark(Footprint.Trait.VARIES);
    Clock clock = call.scope().environment().clock();
    return Term.of(Type.TIMESTAMP, row -> clock.instant().truncatedTo(ChronoUnit.MILLIS));
  }

  static ZoneId orUtc(@Nullable ZoneId zone) {
    return zone == null ? ZoneOffset.UTC : zone;
  }
}
