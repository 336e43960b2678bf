package io.refinery.engine.aggregate;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a summary of each row's group so far. */
public record RunningSummary(Summary summary, List<Output> outputs) implements Walk.Move {
  @Override
  public Outcome apply(Row row, byte[] order, KeyState state) {
    List<@Nullable Object> values = new ArrayList<>();
    Outcome outcome = count(summary, row, row, state, values);
    for (int i = 0; outcome == Outcome.KEEP && i < values.size(); i++) {
      outputs.get(i).set(row, values.get(i));
    }
    return outcome;
  }

  /**
   * Counts a row in, unless it has to be rejected, and adds the values so far to the list.
   *
   * @param context gives the columns that are read outside aggregate functions
   */
  static Outcome count(
      Summary summary, Row row, Row context, KeyState state, List<@Nullable Object> values) {
    List<@Nullable Object> arguments = new ArrayList<>();
    Outcome outcome = summary.read(row, arguments);
    if (outcome != Outcome.KEEP) {
      return outcome;
    }
    RunningFigures figures = new RunningFigures(summary, state);
    outcome = summary.evaluate(context, value -> figures.count(value, arguments), values);
    if (outcome == Outcome.KEEP) {
      state.put(figures.stored());
    }
    return outcome;
  }
}
