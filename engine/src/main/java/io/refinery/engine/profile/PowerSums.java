package io.refinery.engine.profile;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.ValueCodec;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;

/**
 * The sum of some numbers and of their squares, in decimal. No digit is lost to cancellation, so
 * the order of adding and merging does not show in the mean or the deviation.
 */
final class PowerSums {
  /** Far past what any real data needs, yet 1e9999 beside 1e-9999 stays cheap. */
  private static final MathContext DIGITS = new MathContext(200);

  private static final int SMALL_DIGITS = 9;
  private static final long SMALL = 1_000_000_000;
  private static final long NEARLY_FULL = 1L << 62;

  private long count;
  private BigDecimal sum = BigDecimal.ZERO;
  private BigDecimal squares = BigDecimal.ZERO;
  // Small numbers wait here as integers, by scale.
  private final long[] smallSums = new long[SMALL_DIGITS + 1];
  private final long[] smallSquares = new long[SMALL_DIGITS + 1];

  void add(Number number, long times) {
    count += times;
    if (number instanceof Long whole
        && whole < SMALL
        && whole > -SMALL
        && addSmall(whole, 0, times)) {
      return;
    }
    BigDecimal exact = Numbers.exact(number);
    int scale = exact.scale();
    boolean small = scale >= 0 && scale <= SMALL_DIGITS && exact.precision() <= SMALL_DIGITS;
    if (!small || !addSmall(exact.scaleByPowerOfTen(scale).longValue(), scale, times)) {
      BigDecimal all = exact.multiply(BigDecimal.valueOf(times));
      sum = sum.add(all, DIGITS);
      squares = squares.add(all.multiply(exact), DIGITS);
    }
  }

  private boolean addSmall(long unscaled, int scale, long times) {
    long square = unscaled * unscaled;
    if ((double) square * times >= NEARLY_FULL / 2.0) {
      return false;
    }
    smallSums[scale] += unscaled * times;
    smallSquares[scale] += square * times;
    if (smallSquares[scale] >= NEARLY_FULL) {
      settle(scale);
    }
    return true;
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
    for (int scale = 0; scale <= SMALL_DIGITS; scale++) {
      settle(scale);
    }
  }

  private void settle(int scale) {
    if (smallSquares[scale] != 0) {
      sum = sum.add(BigDecimal.valueOf(smallSums[scale], scale), DIGITS);
      squares = squares.add(BigDecimal.valueOf(smallSquares[scale], 2 * scale), DIGITS);
      smallSums[scale] = 0;
      smallSquares[scale] = 0;
    }
  }
}
