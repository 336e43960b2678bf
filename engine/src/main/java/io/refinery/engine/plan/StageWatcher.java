package io.refinery.engine.plan;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;

/** Sees a row on both sides of each stage that works row by row. Stages change a row in place. */
public interface StageWatcher {
  void entering(Row row, Stage stage);

  void left(Row row, Stage stage, Outcome outcome);

  /** In place of {@link #left}: the step's {@code if} is not true, so the row skips the step. */
  void skipped(Row row, Stage stage);

  /** In place of {@link #left}: the row takes the route in this place. */
  void routed(Row row, Stage stage, int route);
}
