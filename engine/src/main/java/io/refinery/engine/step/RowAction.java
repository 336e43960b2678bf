package io.refinery.engine.step;

import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Works on one row at a time, in place. */
@FunctionalInterface
public non-sealed interface RowAction extends Action {
  Outcome apply(Row row);

  /** Runs each in turn, until one does not keep the row. */
  static RowAction all(List<RowAction> actions) {
    if (actions.size() == 1) {
      return actions.get(0);
    }
    RowAction[] each = actions.toArray(RowAction[]::new);
    return row -> {
      for (RowAction action : each) {
        Outcome outcome = action.apply(row);
        if (outcome != Outcome.KEEP) {
          return outcome;
        }
      }
      return Outcome.KEEP;
    };
  }

  /** Works out what to do once for each shape, not for each row. */
  static RowAction perShape(Function<Shape, RowAction> action) {
    PerShape<RowAction> actions = new PerShape<>(action);
    return row -> actions.of(row.shape()).apply(row);
  }

  /** Drops, moves or renames columns. The function runs once for each shape, not for each row. */
  static RowAction reshaping(UnaryOperator<Shape> change) {
    PerShape<Shape> shapes = new PerShape<>(change);
    return row -> {
      row.reshape(shapes.of(row.shape()));
      return Outcome.KEEP;
    };
  }
}
