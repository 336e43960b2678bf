package io.refinery.stream.kafka;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Holds a metric to a number of series. Those that come first stay, and the rest are summed. */
final class MetricLabels<T> {
  private final int most;
  private final UnaryOperator<T> overflow;
  private final Set<T> known = new HashSet<>();

  MetricLabels(int most, UnaryOperator<T> overflow) {
    this.most = most;
    this.overflow = overflow;
  }

  Map<T, Long> bound(Map<T, Long> counts) {
    Map<T, Long> bounded = new HashMap<>();
    counts.forEach(
        (label, count) -> {
          if (known.size() < most) {
            known.add(label);
          }
          bounded.merge(known.contains(label) ? label : overflow.apply(label), count, Long::sum);
        });
    return bounded;
  }
}
