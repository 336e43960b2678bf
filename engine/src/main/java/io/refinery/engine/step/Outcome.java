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

  /** The row lives on in an operator's state, or in the rows that it has emitted. */
  Outcome HELD = Verdict.TAKEN_IN;

  static Outcome keepIf(boolean condition) {
    return condition ? KEEP : DROP;
  }

  enum Verdict implements Outcome {
    KEPT,
    DROPPED,
    TAKEN_IN
  }

  record Rejected(@Nullable String column, String reason) implements Outcome {}

  /** A reject behind the watermark. No edit could turn time back, so it never fails the flow. */
  record Late(String column, String reason) implements Outcome {}

  /** These go on in the row's place. With none, the row counts as filtered. */
  record Rows(List<Row> rows) implements Outcome {}
}
