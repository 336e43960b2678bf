package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a step made of a row. */
public sealed interface Outcome {
  /** The row goes on. */
  Outcome KEEP = Verdict.KEPT;

  /** The row is filtered out, on purpose. */
  Outcome DROP = Verdict.DROPPED;

  static Outcome keepIf(boolean condition) {
    return condition ? KEEP : DROP;
  }

  enum Verdict implements Outcome {
    KEPT,
    DROPPED
  }

  record Rejected(@Nullable String column, String reason) implements Outcome {}

  /** These go on in the row's place. With none, the row counts as filtered. */
  record Rows(List<Row> rows) implements Outcome {}
}
