package io.refinery.connectors;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.NumberText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;

/** Numbers to and from the types of a schema, with every digit or not at all. */
public final class ExactNumbers {
  /** Two's complement holds more than two digits in a byte. */
  private static final int MOST_BYTES = Limits.NUMBER_LENGTH / 2;

  private ExactNumbers() {}

  /** The float that was written as 0.1 reads as 0.1, not as 0.10000000149011612. */
  public static double widen(float value) {
    return Double.parseDouble(Float.toString(value));
  }

  public static BigDecimal decimal(byte[] unscaled, long scale) {
    if (unscaled.length == 0) {
      throw new SchemaMismatchException("a decimal has no digits");
    } else if (unscaled.length > MOST_BYTES
        || scale > Limits.NUMBER_EXPONENT
        || scale < -Limits.NUMBER_EXPONENT) {
      throw new SchemaMismatchException("a decimal is past the limit on numbers");
    }
    return new BigDecimal(new BigInteger(unscaled), (int) scale);
  }

  public static long toLong(Object value) {
    Object whole = value instanceof Long ? value : Conversion.to(Type.INTEGER).apply(exact(value));
    if (whole instanceof Long fitting) {
      return fitting;
    }
    throw whole instanceof Failure failure
        ? new SchemaMismatchException(failure.reason())
        : notANumber(value);
  }

  public static long toInt(Object value) {
    long whole = toLong(value);
    if (whole != (int) whole) {
      throw SchemaMismatchException.of(value, "is too large for the target's int");
    }
    return whole;
  }

  public static double toDouble(Object value) {
    if (value instanceof Double real) {
      return real;
    }
    BigDecimal number = exact(value);
    requireDigits(number, number.doubleValue(), "double");
    return number.doubleValue();
  }

  public static float toFloat(Object value) {
    if (value instanceof Double real && (real.isNaN() || (double) real.floatValue() == real)) {
      return real.floatValue();
    }
    BigDecimal number = exact(value);
    float narrow = Float.parseFloat(number.toString());
    // The JDK spells a few floats with a last digit that is not the nearest.
    if (!(value instanceof Double real && widen(narrow) == real)) {
      requireDigits(number, narrow, "float");
    }
    return narrow;
  }

  /** Text counts only where nothing of it is lost: {@code 12.50} does, {@code 007} does not. */
  public static BigDecimal exact(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    }
    boolean numeric =
        value instanceof Number || (value instanceof String text && NumberText.isBareNumber(text));
    if (numeric && Conversion.to(Type.DECIMAL).apply(value) instanceof BigDecimal number) {
      return number;
    }
    throw notANumber(value);
  }

  private static void requireDigits(BigDecimal number, double binary, String type) {
    MathContext digits = new MathContext(number.stripTrailingZeros().precision());
    boolean kept =
        Double.isFinite(binary)
            && (new BigDecimal(binary).round(digits).compareTo(number) == 0
                || BigDecimal.valueOf(binary).compareTo(number) == 0);
    if (!kept) {
      throw SchemaMismatchException.of(
          number, "has more digits than the target's " + type + "; round it first");
    }
  }

  private static SchemaMismatchException notANumber(Object value) {
    return SchemaMismatchException.of(value, "is not a number, as the target's field is");
  }
}
