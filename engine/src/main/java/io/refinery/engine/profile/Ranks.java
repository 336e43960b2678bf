package io.refinery.engine.profile;

import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Order;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** Numbers in order, each with the count of those up to it. */
final class Ranks {
  private final List<ValueCount> points;
  private final double[] positions;
  private final long[] upTo;

  /** Takes over a list of finite numbers, which is not empty. */
  Ranks(List<ValueCount> points) {
    this.points = points;
    points.sort((a, b) -> Order.compare(a.value(), b.value()));
    positions = new double[points.size()];
    upTo = new long[points.size()];
    long passed = 0;
    for (int i = 0; i < positions.length; i++) {
      positions[i] = Kind.position(points.get(i).value());
      passed += points.get(i).count();
      upTo[i] = passed;
    }
  }

  long total() {
    return upTo[upTo.length - 1];
  }

  List<ValueCount> points() {
    return points;
  }

  /** The first, second or third quartile, interpolated as R's type 7. */
  BigDecimal quartile(int which) {
    long quarters = (total() - 1) * which;
    BigDecimal low = at(quarters / 4);
    if (quarters % 4 == 0) {
      return low;
    }
    BigDecimal part = BigDecimal.valueOf(quarters % 4 * 25, 2);
    return low.add(at(quarters / 4 + 1).subtract(low).multiply(part));
  }

  /** How many are less than this. */
  long below(double position) {
    int low = 0;
    int high = positions.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (positions[middle] < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low == 0 ? 0 : upTo[low - 1];
  }

  long above(double position) {
    return total() - below(Math.nextUp(position));
  }

  /** The Kolmogorov-Smirnov distance: the widest gap between the two cumulative shares. */
  double distanceTo(Ranks other) {
    return DoubleStream.concat(Arrays.stream(positions), Arrays.stream(other.positions))
        .map(
            at -> Math.abs((double) above(at) / total() - (double) other.above(at) / other.total()))
        .max()
        .orElse(0);
  }

  private BigDecimal at(long rank) {
    int found = Arrays.binarySearch(upTo, rank + 1);
    return Numbers.exact((Number) points.get(found < 0 ? -found - 1 : found).value());
  }
}
