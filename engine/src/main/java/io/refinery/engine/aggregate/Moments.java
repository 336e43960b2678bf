package io.refinery.engine.aggregate;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.ValueCodec;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The count, sum and sum of squares of numbers. They are exact, for doubles too, so nothing
 * overflows or cancels on the way, and only the result is rounded.
 */
final class Moments implements Accumulator {
  enum Figure {
    SUM,
    MEAN,
    VARIANCE,
    VARIANCE_POPULATION,
    STDDEV,
    STDDEV_POPULATION;

    Type type(Type input) {
      return switch (this) {
        case SUM -> input;
        case MEAN, VARIANCE, VARIANCE_POPULATION -> input.or(Type.DECIMAL);
        case STDDEV, STDDEV_POPULATION -> Type.DOUBLE;
      };
    }
  }

  private static final int SAW_DECIMAL = 1;
  private static final int SAW_DOUBLE = 2;

  private final Figure figure;
  private long count;
  private int seen;
  private BigDecimal sum = BigDecimal.ZERO;
  private BigDecimal squares = BigDecimal.ZERO;

  Moments(Figure figure) {
    this.figure = figure;
  }

  @Override
  public void add(Object value, long place) {
    BigDecimal number = Numbers.exact((Number) value);
    count++;
    seen |= value instanceof Double ? SAW_DOUBLE : value instanceof BigDecimal ? SAW_DECIMAL : 0;
    sum = sum.add(number);
    if (figure != Figure.SUM && figure != Figure.MEAN) {
      squares = squares.add(number.multiply(number));
    }
  }

  /** Takes a number out again, and gives how many are left. */
  long remove(Number value) {
    BigDecimal number = Numbers.exact(value);
    sum = sum.subtract(number);
    if (figure != Figure.SUM && figure != Figure.MEAN) {
      squares = squares.subtract(number.multiply(number));
    }
    return --count;
  }

  @Override
  public void write(ByteSink out) {
    ValueCodec.write(sum, out.putNumber(count).put(seen));
    ValueCodec.write(squares, out);
  }

  @Override
  public void merge(ByteSource written) {
    count += written.number();
    seen |= written.next();
    sum = sum.add((BigDecimal) Objects.requireNonNull(ValueCodec.read(written)));
    squares = squares.add((BigDecimal) Objects.requireNonNull(ValueCodec.read(written)));
  }

  @Override
  public @Nullable Object result(Iterator<byte[]> kept) {
    if (count < (isOfSample() ? 2 : 1)) {
      return null;
    }
    return switch (figure) {
      case SUM -> total();
      case MEAN -> quotient(sum, BigDecimal.valueOf(count));
      case VARIANCE, VARIANCE_POPULATION -> quotient(spread(), divisor());
      case STDDEV, STDDEV_POPULATION -> Numbers.bounded(deviation().doubleValue());
    };
  }

  BigDecimal deviation() {
    return spread().divide(divisor(), MathContext.DECIMAL128).sqrt(MathContext.DECIMAL128);
  }

  BigDecimal fromMean(BigDecimal number) {
    BigDecimal n = BigDecimal.valueOf(count);
    return number.multiply(n).subtract(sum).divide(n, MathContext.DECIMAL128);
  }

  /** The number or a {@link Failure}, as one NaN would spoil the figure of its whole group. */
  static Object finite(Number number) {
    return Numbers.isFinite(number) ? number : Failure.of(number, "is not a finite number");
  }

  @Override
  public long extraBytes() {
    return (long) sum.precision() + squares.precision();
  }

  private boolean isOfSample() {
    return figure == Figure.VARIANCE || figure == Figure.STDDEV;
  }

  /** The squared distances from the mean, added up and multiplied by the count. */
  private BigDecimal spread() {
    return squares.multiply(BigDecimal.valueOf(count)).subtract(sum.multiply(sum));
  }

  private BigDecimal divisor() {
    return BigDecimal.valueOf(count).multiply(BigDecimal.valueOf(isOfSample() ? count - 1 : count));
  }

  private Object total() {
    if (seen == 0 && sum.unscaledValue().bitLength() < Long.SIZE) {
      return sum.longValue();
    }
    return (seen & SAW_DOUBLE) != 0 ? Numbers.bounded(sum.doubleValue()) : Numbers.bounded(sum);
  }

  private Object quotient(BigDecimal dividend, BigDecimal divisor) {
    return (seen & SAW_DOUBLE) != 0
        ? Numbers.bounded(dividend.divide(divisor, MathContext.DECIMAL128).doubleValue())
        : Arithmetic.DIVIDE.apply(dividend, divisor);
  }
}
