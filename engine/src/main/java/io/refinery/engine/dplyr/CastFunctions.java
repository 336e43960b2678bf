package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Term;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Failure;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** R's conversions, which give NA for what they cannot read. */
final class CastFunctions {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?");
  private static final Pattern HEXADECIMAL = Pattern.compile("[-+]?0[xX]\\p{XDigit}++");
  private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9]{1,18}");
  private static final int FIRST_SHORT_YEAR = 1969;

  private CastFunctions() {}

  static List<Builtin> all() {
    return List.of(
        cast("as.numeric", "The value as a double.", Type.DOUBLE, CastFunctions::real),
        cast("as.double", "The same as as.numeric.", Type.DOUBLE, CastFunctions::real),
        cast(
            "as.integer",
            "The value as an integer, without its fraction.",
            Type.INTEGER,
            CastFunctions::whole),
        cast(
            "as.character",
            "The value as text. A double has up to 15 digits.",
            Type.STRING,
            Coercion::pasted),
        cast("as.logical", "The value as TRUE or FALSE.", Type.BOOLEAN, CastFunctions::logical),
        new Builtin(
            "as.Date(x, format = NULL)",
            "The value as a date. A format has %Y, %y, %m, %b, %B and %d.",
            CastFunctions::date));
  }

  private static Builtin cast(
      String name, String help, Type type, Scope.CellFunction<Object> function) {
    return new Builtin(name + "(x)", help, call -> call.term("x").map(type, function));
  }

  private static @Nullable Object real(Object value) {
    if (value instanceof String text) {
      return parse(text.strip());
    } else if (value instanceof LocalDate date) {
      return (double) date.toEpochDay();
    } else if (value instanceof Instant moment) {
      return (double) moment.getEpochSecond() + moment.getNano() / 1e9;
    }
    Object number = Coercion.number(value);
    return number instanceof Failure ? number : (Object) Coercion.real(number);
  }

  private static @Nullable Double parse(String text) {
    if (NUMBER.matcher(text).matches()) {
      return Double.parseDouble(text);
    } else if (HEXADECIMAL.matcher(text).matches()) {
      return Double.parseDouble(text + "p0");
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "inf", "+inf", "infinity", "+infinity" -> Double.valueOf(Double.POSITIVE_INFINITY);
      case "-inf", "-infinity" -> Double.valueOf(Double.NEGATIVE_INFINITY);
      case "nan" -> Double.valueOf(Double.NaN);
      default -> null;
    };
  }

  private static @Nullable Object whole(Object value) {
    if (value instanceof Long) {
      return value;
    } else if (value instanceof String text && WHOLE.matcher(text.strip()).matches()) {
      return Long.parseLong(text.strip());
    }
    Object real = real(value);
    return real instanceof Double number
        ? Math.abs(number) < 0x1p63 ? number.longValue() : null
        : real;
  }

  private static @Nullable Object logical(Object value) {
    if (!(value instanceof String text)) {
      return Coercion.logical(value);
    }
    return switch (text) {
      case "TRUE", "true", "True", "T" -> true;
      case "FALSE", "false", "False", "F" -> false;
      default -> null;
    };
  }

  private static Term date(Call call) {
    Term x = call.term("x");
    if (x.type().isNumber()) {
      throw x.place()
          .refusal(
              x.describe() + ", but as.Date() takes text",
              "add days to a date, or use as.character()");
    }
    List<DateTimeFormatter> formats =
        (call.has("format") ? Stream.of(call.word("format")) : Stream.of("%Y-%m-%d", "%Y/%m/%d"))
            .map(format -> formatter(format, call.get("format")))
            .toList();
    return x.map(
        Type.DATE,
        value -> {
          if (value instanceof String text) {
            return formats.stream()
                .map(format -> read(text.strip(), format))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
          }
          return value instanceof Instant moment
              ? LocalDate.ofInstant(moment, ZoneOffset.UTC)
              : value instanceof LocalDate ? value : Failure.of(value, "is not a date");
        });
  }

  /** As in R, whatever follows the date is ignored. */
  private static @Nullable LocalDate read(String text, DateTimeFormatter format) {
    try {
      return LocalDate.from(format.parse(text, new ParsePosition(0)));
    } catch (DateTimeException notADate) {
      return null;
    }
  }

  private static DateTimeFormatter formatter(String written, Syntax where) {
    String format = written.replace("%F", "%Y-%m-%d");
    if (!format.contains("%d")
        || !format.matches("(?s).*%[mbB].*")
        || !format.matches("(?s).*%[Yy].*")) {
      throw where.refusal(
          "a date's format needs a year, a month and a day", "write it like \"%d/%m/%Y\"");
    }
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (int at = 0; at < format.length(); ) {
      char next = format.charAt(at++);
      if (next != '%' || at == format.length()) {
        builder.appendLiteral(next);
        continue;
      }
      char code = format.charAt(at++);
      boolean crowded = format.startsWith("%", at);
      switch (code) {
        case 'Y' ->
            builder.appendValue(ChronoField.YEAR, crowded ? 4 : 1, 4, SignStyle.NOT_NEGATIVE);
        case 'y' -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
        case 'm' ->
            builder.appendValue(
                ChronoField.MONTH_OF_YEAR, crowded ? 2 : 1, 2, SignStyle.NOT_NEGATIVE);
        case 'd' ->
            builder.appendValue(
                ChronoField.DAY_OF_MONTH, crowded ? 2 : 1, 2, SignStyle.NOT_NEGATIVE);
        case 'b', 'B' -> builder.appendPattern("[MMMM][MMM]");
        default ->
            throw where.refusal(
                "%" + code + " is not supported", "a format has %Y, %y, %m, %b, %B and %d");
      }
    }
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }
}
