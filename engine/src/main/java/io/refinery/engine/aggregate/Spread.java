package io.refinery.engine.aggregate;

import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How the numbers of one column lie in one group. */
final class Spread {
  private final Moments moments = new Moments(Moments.Figure.STDDEV);
  private @Nullable BigDecimal least;
  private @Nullable BigDecimal greatest;

  void add(@Nullable Number number) {
    if (number != null) {
      BigDecimal exact = Numbers.exact(number);
      least = least == null ? exact : least.min(exact);
      greatest = greatest == null ? exact : greatest.max(exact);
      moments.add(exact, 0);
    }
  }

  Function<Number, Object> toRange(BigDecimal low, BigDecimal width) {
    BigDecimal start = least == null ? BigDecimal.ZERO : least;
    BigDecimal range = isFlat() ? BigDecimal.ONE : Objects.requireNonNull(greatest).subtract(start);
    return number -> {
      BigDecimal dividend =
          Numbers.exact(number).subtract(start).multiply(width).add(low.multiply(range));
      Object scaled = Arithmetic.DIVIDE.apply(dividend, range);
      return number instanceof Double && scaled instanceof Number fine
          ? fine.doubleValue()
          : scaled;
    };
  }

  Function<Number, Object> toDeviations() {
    if (isFlat()) {
      return number -> 0.0;
    }
    BigDecimal deviation = moments.deviation();
    return number ->
        moments
            .fromMean(Numbers.exact(number))
            .divide(deviation, MathContext.DECIMAL128)
            .doubleValue();
  }

  private boolean isFlat() {
    return least == null || greatest == null || least.compareTo(greatest) == 0;
  }
}
