package io.refinery.engine.dplyr;

import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.value.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The summaries that a verb needs of each group, with the temporary cells that they go to.
 *
 * @param derived made of the measured ones, in order
 * @param recovers whether {@code on_error} has a failure count as NA
 */
record Figures(List<Measured> measured, List<Derived> derived, boolean recovers) {
  record Measured(Slot slot, Measure measure) {}

  record Derived(Slot slot, Term term) {}

  /** Fills the list with what the row gives each measure, or says why it cannot. */
  Outcome read(Row row, List<@Nullable Object> arguments) {
    for (Measured each : measured) {
      Object value = each.measure.argument().evaluate(row);
      if (value instanceof Failure failure && !recovers) {
        return new Outcome.Rejected(null, failure.reason());
      }
      arguments.add(value instanceof Failure ? null : value);
    }
    return Outcome.KEEP;
  }

  Outcome write(Row row, List<@Nullable Object> results) {
    Outcome outcome = Outcome.KEEP;
    for (int i = 0; outcome == Outcome.KEEP && i < measured.size(); i++) {
      outcome = set(row, measured.get(i).slot, results.get(i), recovers);
    }
    for (int i = 0; outcome == Outcome.KEEP && i < derived.size(); i++) {
      outcome = set(row, derived.get(i).slot, derived.get(i).term.evaluate(row), recovers);
    }
    return outcome;
  }

  static Outcome set(Row row, Slot slot, @Nullable Object value, boolean recovers) {
    if (value instanceof Failure failure && !recovers) {
      return new Outcome.Rejected(null, failure.reason());
    }
    slot.set(row, value instanceof Failure ? null : value);
    return Outcome.KEEP;
  }
}
