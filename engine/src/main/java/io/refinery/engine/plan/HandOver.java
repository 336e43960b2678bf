package io.refinery.engine.plan;

import io.refinery.engine.row.Row;

/** Takes a row that has come to a stage which needs other rows. */
@FunctionalInterface
interface HandOver {
  /** The input is 0, or 1 for the stage's second. */
  void accept(Row row, Stage stage, int input);
}
