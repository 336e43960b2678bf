package io.refinery.engine.profile;

import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.Values;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** A value as {@link ValueKey} reads it, and how many rows it stands for. */
record ValueCount(Object value, long count) {
  private static final Comparator<ValueCount> MOST_FREQUENT_FIRST =
      Comparator.comparingLong(ValueCount::count)
          .reversed()
          .thenComparing(ValueCount::comparable, Order::compare);

  /** The most frequent few. Ties go by value, so that the order of rows does not show. */
  static List<ColumnProfile.ValueCount> top(Collection<ValueCount> values, int most) {
    PriorityQueue<ValueCount> best = new PriorityQueue<>(MOST_FREQUENT_FIRST.reversed());
    for (ValueCount value : values) {
      if (best.size() < most || MOST_FREQUENT_FIRST.compare(value, best.element()) < 0) {
        best.add(value);
        if (best.size() > most) {
          best.remove();
        }
      }
    }
    return best.stream()
        .sorted(MOST_FREQUENT_FIRST)
        .map(each -> new ColumnProfile.ValueCount(ValueKey.shown(each.value), each.count))
        .toList();
  }

  static long total(Collection<ValueCount> values) {
    return values.stream().mapToLong(ValueCount::count).sum();
  }

  Kind kind() {
    return Kind.of(Values.typeOf(value));
  }

  private Object comparable() {
    return Values.typeOf(value) == Type.ANY ? value.toString() : value;
  }
}
