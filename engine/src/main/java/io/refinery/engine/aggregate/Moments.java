package io.refinery.engine.aggregate;

import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Numbers;

import java.math.BigDecimal;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.Iterator;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.ValueCodec;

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
    boolean ofSample = figure == Figure.VARIANCE || figure == Figure.STDDEV;
    if (count < (ofSample ? 2 : 1)) {
      return null;
    }
    BigDecimal n = BigDecimal.valueOf(count);
    if (figure == Figure.SUM) {
      return total();
    } else if (figure == Figure.MEAN) {
      return quotient(sum, n);
    }
    BigDecimal spread = n.multiply(squares).subtract(sum.multiply(sum));
    BigDecimal divisor = n.multiply(ofSample ? n.subtract(BigDecimal.ONE) : n);
    return figure == Figure.VARIANCE || figure == Figure.VARIANCE_POPULATION
        ? quotient(spread, divisor)
        : Numbers.bounded(spread.divide(divisor, MathContext.DECIMAL128).sqrt(MathContext.DECIMAL128).doubleValue());
  }

  @Override
  public long extraBytes() {
    return (long) sum.precision() + squares.precision();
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
