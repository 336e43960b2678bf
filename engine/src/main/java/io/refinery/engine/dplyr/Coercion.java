package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How R turns one kind of value into another. Null is NA. */
final class Coercion {
  private static final MathContext PRINTED = new MathContext(15, RoundingMode.HALF_EVEN);
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private Coercion() {}

  static boolean isMissing(@Nullable Object value) {
    return value == null || (value instanceof Double real && real.isNaN());
  }

  /** A Long, a Double or a failure. R has no exact decimals. */
  static Object number(Object value) {
    if (value instanceof Long || value instanceof Double) {
      return value;
    } else if (value instanceof BigDecimal exact) {
      return exact.doubleValue();
    } else if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    return Failure.of(value, "is not a number");
  }

  static double real(Object number) {
    return ((Number) number).doubleValue();
  }

  /** The type of what {@link #number} gives. */
  static Type numeric(Type type) {
    return switch (type) {
      case INTEGER, BOOLEAN -> Type.INTEGER;
      case ANY -> Type.ANY;
      default -> Type.DOUBLE;
    };
  }

  static @Nullable Object logical(Object value) {
    if (value instanceof Number number) {
      return isMissing(number) ? null : number.doubleValue() != 0;
    }
    return value instanceof Boolean ? value : Failure.of(value, "is not TRUE or FALSE");
  }

  /** As {@code paste} spells a value. */
  static String pasted(@Nullable Object value) {
    if (value == null) {
      return "NA";
    } else if (value instanceof String text) {
      return text;
    } else if (value instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    } else if (value instanceof Double || value instanceof BigDecimal) {
      return text(real(value));
    }
    return value instanceof Instant moment ? MOMENT.format(moment) : Values.text(value);
  }

  /** Up to 15 digits, with an exponent wherever that is shorter. */
  private static String text(double real) {
    if (!Double.isFinite(real)) {
      return Double.isNaN(real) ? "NaN" : real > 0 ? "Inf" : "-Inf";
    }
    BigDecimal exact = new BigDecimal(Math.abs(real));
    BigDecimal shown = exact.round(PRINTED).stripTrailingZeros();
    String digits = shown.unscaledValue().toString();
    int power = digits.length() - shown.scale() - 1;
    String scientific =
        digits.charAt(0)
            + (digits.length() > 1 ? "." + digits.substring(1) : "")
            + (power < 0 ? "e-" : "e+")
            + (Math.abs(power) < 10 ? "0" : "")
            + Math.abs(power);
    String plain =
        (shown.scale() < 0 ? exact.setScale(0, RoundingMode.HALF_EVEN) : shown).toPlainString();
    return (real < 0 ? "-" : "") + (plain.length() <= scientific.length() ? plain : scientific);
  }

  /** The order of two values as an Integer, null where one is NaN, or a failure. */
  static @Nullable Object compare(Object left, Object right) {
    if ((left instanceof Long && right instanceof Long)
        || (left instanceof String && right instanceof String)) {
      return Order.compare(left, right);
    } else if (isMoment(left) || isMoment(right)) {
      Object a = moment(left);
      Object b = moment(right);
      return a instanceof Failure ? a : b instanceof Failure ? b : Order.compare(a, b);
    } else if (left instanceof String || right instanceof String) {
      return Order.compare(pasted(left), pasted(right));
    } else if (number(left) instanceof Number a && number(right) instanceof Number b) {
      return isMissing(a) || isMissing(b) ? null : Double.compare(real(a) + 0.0, real(b) + 0.0);
    }
    return left instanceof LocalTime && right instanceof LocalTime
        ? Order.compare(left, right)
        : Failure.of(left, "cannot be compared with " + Values.quote(right));
  }

  private static boolean isMoment(Object value) {
    return value instanceof LocalDate || value instanceof Instant;
  }

  private static Object moment(Object value) {
    if (isMoment(value)) {
      return value;
    }
    return value instanceof String
            && Conversion.to(Type.TIMESTAMP).apply(value) instanceof Instant moment
        ? moment
        : Failure.of(value, "is not a date such as 2026-01-31");
  }
}
