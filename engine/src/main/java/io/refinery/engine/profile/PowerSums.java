package io.refinery.engine.profile;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.ValueCodec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * The sum of some numbers and of their squares, in decimal. No digit is lost to cancellation, so
 * the order of adding and merging does not show in the mean or the deviation.
 */
final class PowerSums {
  /** Far past what any real data needs, yet 1e9999 beside 1e-9999 stays cheap. */
  private static final MathContext DIGITS = new MathContext(200);

  private static final long NEARLY_FULL = 1L << 62;

  private long count;
  private BigDecimal sum = BigDecimal.ZERO;
  private BigDecimal squares = BigDecimal.ZERO;
  // Everyday numbers wait here as integers, by scale. Their squares take two words.
  private final long[] smallSums = new long[DIGITS_IN_LONG + 1];
  private final long[] highSquares = new long[DIGITS_IN_LONG + 1];
  private final long[] lowSquares = new long[DIGITS_IN_LONG + 1];

  void add(Number number, long times) {
    count += times;
    BigDecimal exact = Numbers.exact(number);
    BigDecimal all = exact.multiply(BigDecimal.valueOf(times));
    sum = sum.add(all, DIGITS);
    squares = squares.add(all.multiply(exact), DIGITS);
  }

  /** The scale is from 0 to 18. */
  void add(long unscaled, int scale, long times) {
    if (Math.abs((double) unscaled) * times >= NEARLY_FULL / 2.0) {
      add(BigDecimal.valueOf(unscaled, scale), times);
      return;
    }
    count += times;
    long all = unscaled * times;
    long low = all * unscaled;
    long before = lowSquares[scale];
    lowSquares[scale] = before + low;
    long carry = ((before & low) | ((before | low) & ~(before + low))) >>> 63;
    highSquares[scale] += Math.multiplyHigh(all, unscaled) + carry;
    smallSums[scale] += all;
    if ((Math.abs(smallSums[scale]) | highSquares[scale]) >= NEARLY_FULL) {
      settle(scale);
    }
  }

  void merge(PowerSums other) {
    other.settle();
    count += other.count;
    sum = sum.add(other.sum, DIGITS);
    squares = squares.add(other.squares, DIGITS);
  }

  long count() {
    return count;
  }

  BigDecimal mean() {
    settle();
    return sum.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128);
  }

  /** The squared distances from the mean, summed and divided by {@code divisor}. */
  BigDecimal variance(long divisor) {
    settle();
    BigDecimal n = BigDecimal.valueOf(count);
    BigDecimal spread =
        squares.multiply(n).subtract(sum.multiply(sum), DIGITS).max(BigDecimal.ZERO);
    return spread.divide(n.multiply(BigDecimal.valueOf(divisor)), MathContext.DECIMAL128);
  }

  void write(ByteSink out) {
    settle();
    out.putNumber(count);
    ValueCodec.write(sum, out);
    ValueCodec.write(squares, out);
  }

  static PowerSums read(ByteSource in) {
    PowerSums sums = new PowerSums();
    sums.count = in.number();
    sums.sum = (BigDecimal) Objects.requireNonNull(ValueCodec.read(in));
    sums.squares = (BigDecimal) Objects.requireNonNull(ValueCodec.read(in));
    return sums;
  }

  private void settle() {
    for (int scale = 0; scale <= DIGITS_IN_LONG; scale++) {
      settle(scale);
    }
  }

  private void settle(int scale) {
    if ((highSquares[scale] | lowSquares[scale]) != 0) {
      byte[] both =
          ByteBuffer.allocate(2 * Long.BYTES)
              .putLong(highSquares[scale])
              .putLong(lowSquares[scale])
              .array();
      sum = sum.add(BigDecimal.valueOf(smallSums[scale], scale), DIGITS);
      squares = squares.add(new BigDecimal(new BigInteger(both), 2 * scale), DIGITS);
      smallSums[scale] = 0;
      highSquares[scale] = 0;
      lowSquares[scale] = 0;
    }
  }
}
