package io.refinery.engine.functions;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.TimePattern;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** These follow the step convert: they never round, wrap or guess. */
@Functions(Functions.Kind.CASTS)
final class CastFunctions {
  private CastFunctions() {}

  @Does(
      name = "to_string",
      help = "The value as text. A cell that no step has touched keeps its spelling.",
      gives = Type.STRING,
      examples = "to_string(1.50) → \"1.50\"")
  static Term toText(Term value) {
    return value.asText();
  }

  @Does(
      help = "The value as an integer. A fraction is an error: use round, floor or ceil first.",
      gives = Type.INTEGER,
      examples = {"to_integer(' 007 ') → 7", "to_integer('N/A') → null"})
  static @Nullable Object toInteger(Object value) {
    return Conversion.to(Type.INTEGER).apply(value);
  }

  @Does(
      help = "The value as an exact decimal.",
      gives = Type.DECIMAL,
      examples = "to_decimal('1.5e2') → 150")
  static @Nullable Object toDecimal(Object value) {
    return Conversion.to(Type.DECIMAL).apply(value);
  }

  @Does(
      help = "The value as the nearest double.",
      gives = Type.DOUBLE,
      examples = "to_double(1 / 3) → 0.3333333333333333")
  static @Nullable Object toDouble(Object value) {
    return Conversion.to(Type.DOUBLE).apply(value);
  }

  @Does(
      help = "True for true, t, yes, y, on and 1, and false for their opposites, in any case.",
      gives = Type.BOOLEAN,
      examples = "to_boolean('No') → false")
  static @Nullable Object toBoolean(Object value) {
    return Conversion.to(Type.BOOLEAN).apply(value);
  }

  @Does(
      help =
          "The value as a date, read in ISO form or a format. A timestamp gives its date in UTC or the zone.",
      gives = Type.DATE,
      examples = {
        "to_date('1/31/2026', 'MM/dd/yyyy') → \"2026-01-31\"",
        "to_date('2026-01-31T23:30:00Z', 'iso', 'Asia/Tokyo') → \"2026-02-01\""
      })
  static @Nullable Object toDate(
      String value, @Nullable TimePattern format, @Nullable ZoneId zone) {
    return read(Type.DATE, value, format, zone);
  }

  @Does(
      help = "The value as a time of day, read in ISO form or a format.",
      gives = Type.TIME,
      examples = "to_time('9:30 PM', 'h:mm a') → \"21:30:00\"")
  static @Nullable Object toTime(
      String value, @Nullable TimePattern format, @Nullable ZoneId zone) {
    return read(Type.TIME, value, format, zone);
  }

  @Does(
      help =
          "The value as a timestamp, read in ISO form or a format. Without an offset, it was measured in UTC or the zone.",
      gives = Type.TIMESTAMP,
      examples = {
        "to_timestamp('2026-01-31') → \"2026-01-31T00:00:00Z\"",
        "to_timestamp(1769851800, 'epoch_seconds') → \"2026-01-31T09:30:00Z\""
      })
  static @Nullable Object toTimestamp(
      String value, @Nullable TimePattern format, @Nullable ZoneId zone) {
    return read(Type.TIMESTAMP, value, format, zone);
  }

  private static @Nullable Object read(
      Type type, String text, @Nullable TimePattern format, @Nullable ZoneId zone) {
    List<TimePattern> formats = format == null ? List.of() : List.of(format);
    return new Conversion(type, NumberText.PLAIN, formats, DateFunctions.orUtc(zone))
        .apply(text, TextOrder.EVIDENT);
  }
}
