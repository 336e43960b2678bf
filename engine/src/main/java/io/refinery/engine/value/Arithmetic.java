package io.refinery.engine.value;

import io.refinery.contracts.flow.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;

/**
 * Exact arithmetic. Integers stay integers unless they are divided, and a double on either side
 * makes a double. Overflow and division by zero give a {@link Failure}.
 */
public enum Arithmetic {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER;

  public static final Failure DIVISION_BY_ZERO = new Failure("division by zero");

  private static final BigInteger FIVE = BigInteger.valueOf(5);

  /** The result's type, for operands that are numbers or of any type. */
  public Type type(Type left, Type right) {
    Type wider = left.or(right);
    return this == DIVIDE && wider == Type.INTEGER ? Type.DECIMAL : wider;
  }

  public Object apply(Number left, Number right) {
    if (left instanceof Long a && right instanceof Long b) {
      return onIntegers(a, b);
    } else if (left instanceof Double || right instanceof Double) {
      return onDoubles(left.doubleValue(), right.doubleValue());
    }
    return onDecimals(Numbers.exact(left), Numbers.exact(right));
  }

  public static Object negate(Number number) {
    return SUBTRACT.apply(0L, number);
  }

  private Object onIntegers(long a, long b) {
    if (b == 0 && divides()) {
      return DIVISION_BY_ZERO;
    }
    try {
      return switch (this) {
        case ADD -> Math.addExact(a, b);
        case SUBTRACT -> Math.subtractExact(a, b);
        case MULTIPLY -> Math.multiplyExact(a, b);
        case REMAINDER -> a % b;
        case DIVIDE ->
            b > 0 && a % b == 0
                ? BigDecimal.valueOf(a / b)
                : onDecimals(BigDecimal.valueOf(a), BigDecimal.valueOf(b));
      };
    } catch (ArithmeticException overflow) {
      return Numbers.INTEGER_OVERFLOW;
    }
  }

  private Object onDoubles(double a, double b) {
    if (b == 0 && divides()) {
      return DIVISION_BY_ZERO;
    }
    return Numbers.bounded(
        switch (this) {
          case ADD -> a + b;
          case SUBTRACT -> a - b;
          case MULTIPLY -> a * b;
          case DIVIDE -> a / b;
          case REMAINDER -> a % b;
        });
  }

  private Object onDecimals(BigDecimal a, BigDecimal b) {
    if (b.signum() == 0 && divides()) {
      return DIVISION_BY_ZERO;
    }
    return Numbers.bounded(
        switch (this) {
          case ADD -> a.add(b);
          case SUBTRACT -> a.subtract(b);
          case MULTIPLY -> a.multiply(b);
          case DIVIDE -> quotientEnds(a, b) ? a.divide(b) : a.divide(b, MathContext.DECIMAL128);
          case REMAINDER -> remainder(a, b);
        });
  }

  private boolean divides() {
    return this == DIVIDE || this == REMAINDER;
  }

  /** It ends when the dividend takes up every factor of the divisor but its twos and fives. */
  private static boolean quotientEnds(BigDecimal dividend, BigDecimal divisor) {
    BigInteger rest = divisor.unscaledValue();
    rest = rest.shiftRight(rest.getLowestSetBit());
    while (rest.remainder(FIVE).signum() == 0) {
      rest = rest.divide(FIVE);
    }
    return dividend.unscaledValue().remainder(rest).signum() == 0;
  }

  /** BigDecimal's own remainder takes seconds where the exponents lie thousands apart. */
  private static BigDecimal remainder(BigDecimal a, BigDecimal b) {
    int scale = Math.max(a.scale(), b.scale());
    BigInteger dividend = a.movePointRight(scale).toBigInteger();
    return new BigDecimal(dividend.remainder(b.movePointRight(scale).toBigInteger()), scale);
  }
}
