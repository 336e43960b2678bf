package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import io.refinery.engine.value.Text;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes each item of a row through a keyed step, under the row's key. */
record KeyedItems(KeyedAction step, ItemRows items) implements KeyedAction {
  @Override
  public byte @Nullable [] key(Row row) {
    return step.key(row);
  }

  /** If one item is rejected, none of them counts. */
  @Override
  public Outcome apply(Row row, KeyState state) {
    TrialState trial = new TrialState(state);
    Outcome outcome = items.forEach(row, item -> step.apply(item, trial));
    byte[] after = trial.get();
    if (outcome == Outcome.KEEP && after != null) {
      state.put(after);
    }
    return outcome;
  }

  @Override
  public String fingerprint() {
    return "each of " + Text.fold(items.name()) + " " + step.fingerprint();
  }

  @Override
  public @Nullable Duration retention() {
    return step.retention();
  }

  @Override
  public List<String> figures() {
    return step.figures();
  }
}
