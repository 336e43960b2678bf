package io.refinery.engine.value;

import io.refinery.contracts.flow.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into one type, or says why not. It never rounds, wraps or guesses.
 *
 * @param formats tried in order on dates and times; ISO 8601 where there is none
 * @param zone where a time without an offset was measured
 */
public record Conversion(Type type, NumberText numbers, List<TimePattern> formats, ZoneId zone) {
  /** The texts that mean null among values that are not text. */
  public static final Set<String> MISSING =
      Set.of("", "NA", "N/A", "NULL", "\\N", "n/a", "null", "#N/A");

  private static final int LONGEST_MISSING = 4;

  public static Conversion to(Type type) {
    return to(type, NumberText.PLAIN);
  }

  public static Conversion to(Type type, NumberText numbers) {
    return new Conversion(type, numbers, List.of(), ZoneOffset.UTC);
  }

  /** Whether this text means null among values that are not text. */
  public static boolean spellsMissing(String text) {
    return text.length() <= LONGEST_MISSING && MISSING.contains(text);
  }

  /** The converted value, which may be null, or a {@link Failure}. */
  public @Nullable Object apply(@Nullable Object value) {
    if (value == null || type == Type.ANY || Values.typeOf(value) == type) {
      return value;
    } else if (type == Type.STRING) {
      return Values.text(value);
    } else if (type == Type.INTEGER && value instanceof String text) {
      long whole = NumberText.shortInteger(text);
      if (whole >= 0) {
        return whole;
      }
    }
    Object given = value instanceof String text ? Text.strip(text) : value;
    if (given instanceof String text && type != Type.BYTES && spellsMissing(text)) {
      return null;
    }
    Object converted =
        switch (type) {
          case BOOLEAN -> toBoolean(given);
          case INTEGER -> toInteger(given);
          case DECIMAL -> toDecimal(given);
          case DOUBLE -> toDouble(given);
          case DATE, TIME, TIMESTAMP -> toTemporal(given);
          case BYTES -> given instanceof String text ? toBytes(text) : null;
          default -> given instanceof String text ? Json.parse(text) : null;
        };
    boolean explained = converted instanceof Failure && type != Type.LIST && type != Type.OBJECT;
    return explained || Values.typeOf(converted) == type ? converted : unfit(value);
  }

  /** The same, where a date without a format may also be spelt as {@link TextOrder#date} reads. */
  public @Nullable Object apply(@Nullable Object value, TextOrder dates) {
    boolean readsDates = formats.isEmpty() && (type == Type.DATE || type == Type.TIMESTAMP);
    Object taken = readsDates ? dates.date(value) : value;
    return taken instanceof Failure ? taken : apply(taken);
  }

  private Failure unfit(Object value) {
    String fault = "is not " + Values.describe(type);
    if (type == Type.DATE || type == Type.TIME || type == Type.TIMESTAMP) {
      List<String> tried = formats.stream().map(TimePattern::toString).toList();
      fault +=
          tried.isEmpty()
              ? " in ISO form; convert reads other forms with format"
              : " in the format " + String.join(" or ", tried);
    } else if (type.isNumber() && numbers == NumberText.PLAIN && isGroupedNumber(value)) {
      fault += " as it stands; tell convert its decimal_mark";
    }
    return Failure.of(value, fault);
  }

  private static boolean isGroupedNumber(Object value) {
    return value instanceof String text
        && (NumberText.COMMA.parseSigned(text) != null
            || NumberText.POINT.parseSigned(text) != null);
  }

  private static @Nullable Boolean toBoolean(Object value) {
    return switch (Text.lower(Keys.canonical(value))) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> null;
    };
  }

  private @Nullable Object toInteger(Object value) {
    BigDecimal number = toDecimal(value);
    if (number == null) {
      return null;
    } else if (number.scale() > 0 && number.stripTrailingZeros().scale() > 0) {
      return Failure.of(value, "is not an integer: it has a fraction");
    }
    try {
      return number.longValueExact();
    } catch (ArithmeticException e) {
      return Failure.of(value, "is too large for an integer; a decimal can hold it");
    }
  }

  private @Nullable BigDecimal toDecimal(Object value) {
    if (value instanceof String text) {
      return numbers.parseSigned(text);
    } else if (value instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    } else if (value instanceof Double real) {
      return Double.isFinite(real) ? new BigDecimal(Values.text(real)) : null;
    } else if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return value instanceof BigDecimal exact ? exact : null;
  }

  private @Nullable Object toDouble(Object value) {
    BigDecimal number = toDecimal(value);
    if (number == null) {
      return value instanceof String text ? nonFinite(text) : null;
    }
    double real = number.doubleValue();
    return Double.isInfinite(real) || (real == 0 && number.signum() != 0)
        ? Failure.of(value, "is out of the range of a double")
        : (Object) real;
  }

  private static @Nullable Double nonFinite(String text) {
    return switch (Text.lower(text)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  private static @Nullable Bytes toBytes(String base64) {
    try {
      return new Bytes(Base64.getDecoder().decode(base64));
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private @Nullable Object toTemporal(Object value) {
    TemporalAccessor time = value instanceof TemporalAccessor given ? given : parseTime(value);
    if (time == null) {
      return unsettledZone(Values.text(value));
    } else if (time instanceof LocalTime) {
      return time;
    } else if (time instanceof LocalDate date) {
      return type == Type.TIMESTAMP ? date.atStartOfDay(zone).toInstant() : date;
    } else if (time instanceof LocalDateTime local) {
      return switch (type) {
        case DATE -> local.toLocalDate();
        case TIME -> local.toLocalTime();
        default ->
            zone.getRules().getValidOffsets(local).isEmpty()
                ? Failure.of(value, "does not exist in " + zone + ": a clock change skips it")
                : local.atZone(zone).toInstant();
      };
    }
    Instant instant = Instant.from(time);
    if (type == Type.TIMESTAMP) {
      return instant;
    }
    ZonedDateTime zoned = instant.atZone(zone);
    return type == Type.DATE ? zoned.toLocalDate() : zoned.toLocalTime();
  }

  private @Nullable Failure unsettledZone(String text) {
    return formats.stream().anyMatch(TimePattern::readsZoneNames)
            && ZoneNames.resolved(text, zone) instanceof Failure failure
        ? failure
        : null;
  }

  private @Nullable TemporalAccessor parseTime(Object value) {
    String text = Values.text(value);
    for (TimePattern format : formats) {
      TemporalAccessor time = format.parse(text, zone);
      if (time != null) {
        return time;
      }
    }
    if (!formats.isEmpty()) {
      return null;
    }
    TemporalAccessor time = TimeText.parse(text);
    return time == null && zone.normalized().equals(ZoneOffset.UTC) ? TimeText.inUtc(text) : time;
  }
}
