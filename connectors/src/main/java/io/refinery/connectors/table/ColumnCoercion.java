package io.refinery.connectors.table;

import io.refinery.connectors.table.SqlType.Kind;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.TimeText;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a value into what a column stores, or says why the database would change it. */
final class ColumnCoercion {
  private static final Conversion TO_DECIMAL = Conversion.to(Type.DECIMAL);
  private static final Pattern CODE = Pattern.compile("\\s*(\\+|-?0\\d).*");
  private static final Pattern FRACTION = Pattern.compile("\\.(\\d*[1-9])");
  private static final DateTimeFormatter DATE_AND_TIME =
      new java.time.format.DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final int FIRST_YEAR = 1901;
  private static final int CENTS = 2;

  private final SqlType type;
  private final String declared;

  ColumnCoercion(TableColumn column) {
    type = column.sqlType();
    declared = column.declared();
  }

  /** Null, a value to bind, or a {@link Failure}. Times are text in UTC, the session's zone. */
  @Nullable Object of(Row row, int position) {
    String verbatim = TableFields.verbatim(row, position, type);
    if (verbatim != null) {
      return type.kind() == Kind.JSON ? verbatim : time(verbatim, verbatim);
    }
    Object value =
        type.kind() == Kind.TEXT && !type.array() ? row.text(position) : row.get(position);
    if (value == null) {
      return null;
    }
    return type.array() ? converted(value, Type.LIST, this::items) : single(value);
  }

  /** The characters or bytes of a value that is bound or was read. */
  static long length(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().mapToLong(ColumnCoercion::length).sum();
    }
    return value instanceof String text
        ? text.length()
        : value instanceof Bytes bytes ? bytes.array().length : Long.BYTES;
  }

  private Object items(Object list) {
    List<@Nullable Object> items = new ArrayList<>();
    for (Object item : (List<?>) list) {
      boolean nested = item instanceof List && type.kind() != Kind.JSON;
      Object fitted = item == null ? null : nested ? items(item) : single(item);
      if (fitted instanceof Failure) {
        return fitted;
      }
      items.add(fitted);
    }
    return items;
  }

  private Object single(Object value) {
    return switch (type.kind()) {
      case TEXT -> text(Values.text(value));
      case OTHER -> other(value);
      case BOOLEAN -> converted(value, Type.BOOLEAN, truth -> truth);
      case INTEGER, DECIMAL -> exact(value);
      case FLOAT, DOUBLE -> converted(value, Type.DOUBLE, real -> real(value, (double) real));
      case DATE -> converted(value, Type.TIMESTAMP, instant -> date(value, (Instant) instant));
      case TIME ->
          (value instanceof String text ? TimeText.parse(Text.strip(text)) : value)
                  instanceof LocalTime time
              ? time(value, Values.text(time))
              : Failure.of(value, "is not a time of day");
      case LOCAL_TIMESTAMP, TIMESTAMP ->
          converted(value, Type.TIMESTAMP, at -> time(value, DATE_AND_TIME.format((Instant) at)));
      case BYTES -> converted(value, Type.BYTES, bytes -> bytes);
      case FIXED_BYTES ->
          converted(
              value,
              Type.BYTES,
              bytes ->
                  length(bytes) == type.size() ? bytes : unfit(value, "is of another length than"));
      case JSON -> json(value);
      case GEOMETRY ->
          value instanceof String hex && hex.length() % 2 == 0 && hex.matches("\\p{XDigit}+")
              ? new Bytes(HexFormat.of().parseHex(hex))
              : Failure.of(value, "is not a geometry in hexadecimal");
    };
  }

  /** Text such as NA converts to null, which would be a silent loss here. */
  private static Object converted(Object value, Type to, UnaryOperator<Object> then) {
    Object converted = Conversion.to(to).apply(value);
    if (converted == null) {
      return Failure.of(value, "is not " + Values.describe(to) + "; set_missing makes it null");
    }
    return converted instanceof Failure ? converted : then.apply(converted);
  }

  private Object text(String text) {
    if (!Text.isWellFormed(text)) {
      return Failure.of(text, "holds half a character");
    } else if (declared.startsWith("enum(") && !declared.contains(Dialect.literal(text))) {
      return unfit(text, "is not in");
    }
    // Both databases would drop spaces at the end without a word.
    boolean tooLong =
        type.kind() == Kind.TEXT
            && type.size() > 0
            && text.length() > type.size()
            && text.codePointCount(0, text.length()) > type.size();
    return tooLong ? unfit(text, "is too long for") : text;
  }

  private Object other(Object value) {
    // PostgreSQL would take it for seconds, and Debezium sends microseconds.
    if (value instanceof Number && declared.startsWith("interval")) {
      return Failure.of(value, "has no unit, which an interval needs; make it text, as in '90 s'");
    }
    boolean rounded =
        declared.equals("money")
            && TO_DECIMAL.apply(value) instanceof BigDecimal amount
            && hasMorePlaces(amount, CENTS);
    return rounded ? unfit(value, "would be rounded by") : text(Values.text(value));
  }

  private Object exact(Object value) {
    if (value instanceof String text && CODE.matcher(text).matches()) {
      return unfit(value, "would lose its first character in");
    } else if (type.kind() == Kind.INTEGER
        && !(value instanceof Number)
        && TO_DECIMAL.apply(value) instanceof Failure) {
      return Failure.of(value, "is not an integer");
    }
    return converted(
        value,
        Type.DECIMAL,
        converted -> {
          BigDecimal number = (BigDecimal) converted;
          boolean whole = type.kind() == Kind.INTEGER;
          if ((whole || type.size() > 0) && hasMorePlaces(number, whole ? 0 : type.scale())) {
            return unfit(value, "would be rounded by");
          } else if (declared.startsWith("year")
              && number.signum() > 0
              && number.longValue() < FIRST_YEAR) {
            return unfit(value, "is too early for");
          }
          return whole ? number.setScale(0, RoundingMode.UNNECESSARY) : number;
        });
  }

  /** A number fits if the nearest one that the column has reads back as the same digits. */
  private Object real(Object value, double real) {
    if (!(TO_DECIMAL.apply(value) instanceof BigDecimal given)) {
      return real;
    }
    double stored = type.kind() == Kind.FLOAT ? (float) real : real;
    MathContext digits = new MathContext(given.stripTrailingZeros().precision());
    boolean kept =
        (stored == real && value instanceof Double)
            || (Double.isFinite(stored)
                && new BigDecimal(stored).round(digits).compareTo(given) == 0);
    return kept && !(declared.contains(",") && hasMorePlaces(given, type.scale()))
        ? real
        : unfit(value, "would be rounded by");
  }

  private Object date(Object value, Instant instant) {
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    return time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate().toString()
        : unfit(value, "would lose its time of day in");
  }

  private Object time(Object value, String text) {
    Matcher fraction = FRACTION.matcher(text);
    return fraction.find() && fraction.group(1).length() > type.scale()
        ? unfit(value, "would be rounded by")
        : text;
  }

  /** Text that spells a list or an object is taken for one, as a CSV file has no other way. */
  private static Object json(Object value) {
    Object parsed = value instanceof String text ? Json.parse(text) : null;
    return parsed instanceof List || parsed instanceof Map ? value : Json.write(value);
  }

  private static boolean hasMorePlaces(BigDecimal number, int scale) {
    return number.scale() > scale
        && number.signum() != 0
        && number.stripTrailingZeros().scale() > scale;
  }

  private Failure unfit(Object value, String fault) {
    return Failure.of(value, fault + " the column's type, " + declared);
  }
}
