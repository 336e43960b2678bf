package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import io.refinery.engine.workspace.Workspace;

/** Needs to see the whole input before it can pass rows on, and so cannot run on a topic. */
@FunctionalInterface
public non-sealed interface WholeAction extends Action {
  /** Starts one run. Whatever grows with the input belongs in the workspace. */
  Gathering begin(Workspace workspace, Onward onward);

  /** Whether it passes on rows that it was not given, other than summaries. */
  default boolean addsRows() {
    return false;
  }

  /** The step during one run. */
  interface Gathering {
    void add(Row row);

    /** A step that has a second input gets its rows as input 1. */
    default void add(Row row, int input) {
      add(row);
    }

    /** Called once, after the last row. */
    void finish();
  }

  /** Takes the rows that the step is done with, at any time. */
  interface Onward {
    void pass(Row row, Outcome outcome);

    /** The row ends here, and lives on in an aggregate. */
    void aggregated(Row row);
  }
}
