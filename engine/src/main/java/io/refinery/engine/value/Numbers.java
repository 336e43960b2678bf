package io.refinery.engine.value;

import io.refinery.contracts.Limits;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** What holds for a Long, a BigDecimal and a Double alike. */
public final class Numbers {
  /** A long holds every whole number of this many digits. */
  public static final int DIGITS_IN_LONG = 18;

  public static final Failure INTEGER_OVERFLOW =
      new Failure("the result is too large for an integer; a decimal can hold it");
  public static final Failure TOO_LONG =
      new Failure("the result is a number of more than " + Limits.NUMBER_LENGTH + " characters");

  private Numbers() {}

  public static boolean isFinite(Number number) {
    return !(number instanceof Double real) || Double.isFinite(real);
  }

  /** A finite number as a decimal. A double counts as the digits that it is written with. */
  public static BigDecimal exact(Number number) {
    if (number instanceof BigDecimal exact) {
      return exact;
    }
    return number instanceof Long whole
        ? BigDecimal.valueOf(whole)
        : BigDecimal.valueOf(number.doubleValue());
  }

  /** The result of a calculation, or a {@link Failure} if it is too long to be read back. */
  public static Object bounded(BigDecimal result) {
    BigDecimal number = fits(result) ? result : result.stripTrailingZeros();
    if (!fits(number)) {
      return TOO_LONG;
    }
    return number.scale() < 0 ? number.setScale(0, RoundingMode.UNNECESSARY) : number;
  }

  /** The result of a calculation, or a {@link Failure} if it is infinite or not a number. */
  public static Object bounded(double result) {
    if (Double.isFinite(result)) {
      return result;
    }
    return new Failure(
        Double.isNaN(result)
            ? "the result is not a number"
            : "the result is too large for a double");
  }

  /**
   * The number, in its own type, with at most so many digits after the point; -2 gives hundreds. It
   * is a {@link Failure} where the type cannot hold the result.
   */
  public static Object round(Number number, long digits, RoundingMode mode) {
    if (!isFinite(number) || (number instanceof Long && digits >= 0)) {
      return number;
    }
    BigDecimal exact = exact(number);
    if (digits >= exact.scale()) {
      return number;
    } else if (digits < -Limits.NUMBER_LENGTH) {
      return Failure.of(digits, "is too many digits to round away");
    }
    BigDecimal rounded = exact.setScale((int) digits, mode);
    if (number instanceof Long) {
      return rounded.toBigInteger().bitLength() < Long.SIZE
          ? rounded.longValue()
          : INTEGER_OVERFLOW;
    }
    return number instanceof Double ? bounded(rounded.doubleValue()) : bounded(rounded);
  }

  private static boolean fits(BigDecimal number) {
    long whole = Math.max(1, (long) number.precision() - number.scale());
    long fraction = number.scale() > 0 ? number.scale() + 1L : 0;
    return whole + fraction + (number.signum() < 0 ? 1 : 0) <= Limits.NUMBER_LENGTH;
  }

  public static String ordinal(long number) {
    long lastTwo = Math.abs(number % 100);
    int last = lastTwo / 10 == 1 ? 0 : (int) (lastTwo % 10);
    return number + (last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
  }
}
