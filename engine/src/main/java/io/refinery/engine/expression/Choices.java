package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.BatchEvaluator;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that {@code in} and {@code case} look for a subject among, by the rule of ==. */
final class Choices {
  static final int NONE = -1;

  private final List<Term> choices;
  private final List<Comparison> comparisons;
  private final Map<Object, Integer> indexes = new HashMap<>();
  // The type of all the choices, if they are constants that are equal only when they are the same.
  private final @Nullable Type indexed;

  Choices(Term subject, List<Term> choices) {
    this.choices = choices;
    comparisons = choices.stream().map(choice -> Comparison.equality(subject, choice)).toList();
    Set<Type> types = new HashSet<>();
    for (int i = 0; i < choices.size(); i++) {
      Object value = choices.get(i).constantValue();
      if (value instanceof Long || (value instanceof String && Dates.read(value) == null)) {
        indexes.putIfAbsent(value, i);
        types.add(Values.typeOf(value));
      } else {
        types.add(Type.ANY);
      }
    }
    indexed = types.size() == 1 && !types.contains(Type.ANY) ? types.iterator().next() : null;
  }

  /** The index of the first equal choice, {@link #NONE}, or a failure if none is and one may be. */
  Object find(@Nullable Object value, Row row) {
    if (value instanceof Failure) {
      return value;
    } else if (Values.typeOf(value) == indexed) {
      return indexes.getOrDefault(value, NONE);
    }
    Failure doubt = null;
    for (int i = 0; i < choices.size(); i++) {
      Object order = comparisons.get(i).compare(value, choices.get(i).evaluate(row));
      if (Comparison.isEqual(order)) {
        return i;
      } else if (doubt == null && order instanceof Failure failure) {
        doubt = failure;
      }
    }
    return doubt == null ? NONE : doubt;
  }

  /** For each choice, whether it is equal. */
  List<@Nullable BatchEvaluator> onBatches() {
    return comparisons.stream().map(each -> each.onBatches(Relation.EQUAL)).toList();
  }
}
