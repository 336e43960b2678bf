package io.refinery.engine.value;

import io.refinery.contracts.flow.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What holds for every value. A value is null or an immutable String, Boolean, Long, BigDecimal,
 * Double, LocalDate, LocalTime, Instant, {@link Bytes}, List, or Map with text keys in their order.
 */
public final class Values {
  private static final int QUOTED_LENGTH = 60;

  private Values() {}

  /** The value's type. Null fits every type, so its own is {@code any}. */
  public static Type typeOf(@Nullable Object value) {
    if (value instanceof String) {
      return Type.STRING;
    } else if (value instanceof Long) {
      return Type.INTEGER;
    } else if (value instanceof BigDecimal) {
      return Type.DECIMAL;
    } else if (value instanceof Boolean) {
      return Type.BOOLEAN;
    } else if (value instanceof Double) {
      return Type.DOUBLE;
    } else if (value instanceof Instant) {
      return Type.TIMESTAMP;
    } else if (value instanceof LocalDate) {
      return Type.DATE;
    } else if (value instanceof LocalTime) {
      return Type.TIME;
    } else if (value instanceof Bytes) {
      return Type.BYTES;
    } else if (value instanceof List) {
      return Type.LIST;
    }
    return value instanceof Map ? Type.OBJECT : Type.ANY;
  }

  /** The value as Refinery spells it. */
  public static String text(Object value) {
    return switch (typeOf(value)) {
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case DOUBLE -> text((double) value);
      case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value);
      case LIST, OBJECT -> Json.write(value);
      default -> value.toString();
    };
  }

  private static String text(double number) {
    double size = Math.abs(number);
    if (!(size >= 1e-7 && size < 1e21)) {
      return Double.toString(number);
    }
    BigDecimal digits = BigDecimal.valueOf(number).stripTrailingZeros();
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }

  /** The value as a message shows it: text in quotes, and never very long. */
  public static String quote(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    String text = text(value);
    if (text.length() > QUOTED_LENGTH && text.codePointCount(0, text.length()) > QUOTED_LENGTH) {
      text = text.substring(0, text.offsetByCodePoints(0, QUOTED_LENGTH)) + "…";
    }
    return value instanceof String ? Json.write(text) : text;
  }

  /** A type as a message names it, such as "an integer". */
  public static String describe(Type type) {
    return switch (type) {
      case STRING -> "text";
      case BYTES -> "bytes";
      case ANY -> "any value";
      case INTEGER, OBJECT -> "an " + type;
      default -> "a " + type;
    };
  }
}
