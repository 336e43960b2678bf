package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.dplyr.Measure.Fold;
import io.refinery.engine.value.Numbers;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The working of R's summaries. */
final class Folds {
  /** A result from the number of values and the values themselves. */
  @FunctionalInterface
  interface OfKept {
    @Nullable Object apply(long count, Iterator<Object> kept);
  }

  private Folds() {}

  static Supplier<Fold> counting(OfKept function) {
    return () ->
        new Fold() {
          private long count;

          @Override
          public void add(@Nullable Object value) {
            count++;
          }

          @Override
          public @Nullable Object result(Iterator<Object> kept) {
            return function.apply(count, kept);
          }
        };
  }

  /** Starts with the first value, and gives another where there is none. */
  static Supplier<Fold> reducing(
      @Nullable Object ofNothing, BinaryOperator<@Nullable Object> step) {
    return () ->
        new Fold() {
          private boolean started;
          private @Nullable Object soFar = ofNothing;

          @Override
          public void add(@Nullable Object value) {
            soFar = started ? step.apply(soFar, value) : value;
            started = true;
          }

          @Override
          public @Nullable Object result(Iterator<Object> kept) {
            return soFar;
          }
        };
  }

  /** Quantiles of sorted values, interpolated as R's default, type 7. The shares ascend. */
  static double[] quantiles(long count, Iterator<Object> sorted, double... shares) {
    double[] results = new double[shares.length];
    double before = 0;
    double current = 0;
    long read = 0;
    for (int i = 0; i < shares.length; i++) {
      double place = 1 + (double) (count - 1) * shares[i];
      for (; read < Math.ceil(place); read++) {
        before = current;
        current = Coercion.real(sorted.next());
      }
      double weight = place - Math.floor(place);
      results[i] =
          weight == 0 || before == current ? current : (1 - weight) * before + weight * current;
    }
    return results;
  }

  static long distinct(Iterator<Object> sorted) {
    long count = 0;
    for (Object last = null; sorted.hasNext(); ) {
      Object next = sorted.next();
      count += next.equals(last) ? 0 : 1;
      last = next;
    }
    return count;
  }

  /**
   * A sum or mean that carries its rounding error along, as R adds with more bits than a double's.
   */
  static final class Total implements Fold {
    private final boolean isMean;
    private boolean isWhole;
    private boolean overflowed;
    private long whole;
    private long count;
    private double sum;
    private double error;

    Total(Type type, boolean isMean) {
      this.isMean = isMean;
      isWhole = type != Type.DOUBLE;
    }

    @Override
    public void add(@Nullable Object value) {
      if (value instanceof Long more) {
        long next = whole + more;
        overflowed |= ((whole ^ next) & (more ^ next)) < 0;
        whole = next;
      } else {
        isWhole = false;
      }
      double real = Coercion.real(Objects.requireNonNull(value));
      double next = sum + real;
      error += Math.abs(sum) >= Math.abs(real) ? (sum - next) + real : (real - next) + sum;
      sum = next;
      count++;
    }

    @Override
    public Object result(Iterator<Object> kept) {
      if (isMean) {
        double n = (double) count;
        double rough = sum / n;
        return Double.isFinite(rough) ? rough + (Math.fma(-rough, n, sum) + error) / n : rough;
      } else if (isWhole) {
        return overflowed ? Numbers.INTEGER_OVERFLOW : (Object) whole;
      }
      return Double.isFinite(sum) ? sum + error : sum;
    }
  }

  /**
   * Welford's variance, of the distances from the first value so that a large mean costs no digits.
   */
  static final class Variance implements Fold {
    private final DoubleUnaryOperator finish;
    private double count;
    private double first;
    private double mean;
    private double squares;

    Variance(DoubleUnaryOperator finish) {
      this.finish = finish;
    }

    @Override
    public void add(@Nullable Object value) {
      double real = Coercion.real(Objects.requireNonNull(value));
      first = ++count == 1 ? real : first;
      double step = real - first - mean;
      mean += step / count;
      squares += step * (real - first - mean);
    }

    @Override
    public @Nullable Object result(Iterator<Object> kept) {
      return count < 2 ? null : finish.applyAsDouble(squares / (count - 1));
    }
  }
}
