package io.refinery.engine.block;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.RowConstant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A block's code under its limit on rows, with the steps that take a row on which it fails. */
record GuardedBlock(List<RowAction> code, List<RowAction> handler, @Nullable Integer mostRows)
    implements RowAction {
  static final String ERROR = "error";
  private static final ThreadLocal<Outcome.Rejected> HANDLED = new ThreadLocal<>();

  /** What the handler reads as {@code key('Constants.error.…')}. */
  static final Map<String, RowConstant> CONSTANTS =
      Map.of(
          "reason", new RowConstant(Type.STRING, row -> HANDLED.get().reason()),
          "column", new RowConstant(Type.STRING, row -> HANDLED.get().column()));

  @Override
  public Outcome apply(Row row) {
    Outcome outcome = through(code, row.copy());
    if (handler.isEmpty() || !(outcome instanceof Outcome.Rejected rejected)) {
      return outcome;
    }
    HANDLED.set(rejected);
    try {
      return through(handler, row.copy());
    } finally {
      HANDLED.remove();
    }
  }

  /** If any row that is made of this one is rejected, so is the whole. */
  private Outcome through(List<RowAction> actions, Row first) {
    int most = Math.min(Limits.ROWS_FROM_ONE, mostRows == null ? Integer.MAX_VALUE : mostRows);
    List<Row> rows = List.of(first);
    for (RowAction action : actions) {
      List<Row> next = new ArrayList<>();
      for (Row row : rows) {
        Outcome outcome = action.apply(row);
        if (outcome instanceof Outcome.Rejected) {
          return outcome;
        } else if (outcome instanceof Outcome.Rows many) {
          next.addAll(many.rows());
        } else if (outcome == Outcome.KEEP) {
          next.add(row);
        }
        if (next.size() > most) {
          return new Outcome.Rejected(
              null, "the block made more rows of one than its limit of " + most);
        }
      }
      rows = next;
    }
    return new Outcome.Rows(rows);
  }
}
