package io.refinery.engine.step;

import io.refinery.engine.batch.BatchAction;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Works on one row at a time, in place. */
@FunctionalInterface
public non-sealed interface RowAction extends Action {
  Outcome apply(Row row);

  /** The same work on a batch of rows, or null if it has no such form. */
  default @Nullable BatchAction onBatches() {
    return null;
  }

  /** This action alone, which spares each row a call. */
  default RowAction onRows() {
    return this;
  }

  /** An action with its form for batches, if it has one. The two must give the same rows. */
  static RowAction withBatches(RowAction rows, @Nullable BatchAction batches) {
    return batches == null ? rows : new BatchedAction(rows, batches);
  }

  /** Runs each in turn, until one does not keep the row. */
  static RowAction all(List<RowAction> actions) {
    if (actions.size() == 1) {
      return actions.get(0);
    }
    RowAction[] each = actions.stream().map(RowAction::onRows).toArray(RowAction[]::new);
    List<BatchAction> batched =
        actions.stream().map(RowAction::onBatches).filter(Objects::nonNull).toList();
    return withBatches(
        row -> {
          for (RowAction action : each) {
            Outcome outcome = action.apply(row);
            if (outcome != Outcome.KEEP) {
              return outcome;
            }
          }
          return Outcome.KEEP;
        },
        batched.size() < each.length
            ? null
            : batch -> batched.stream().allMatch(action -> action.apply(batch)));
  }

  /** Works out what to do once for each shape, not for each row. */
  static RowAction perShape(Function<Shape, RowAction> action) {
    PerShape<RowAction> actions = new PerShape<>(action);
    return withBatches(
        row -> actions.of(row.shape()).apply(row),
        batch -> {
          BatchAction batches = actions.of(batch.shape()).onBatches();
          return batches != null && batches.apply(batch);
        });
  }

  /** Drops, moves or renames columns. The function runs once for each shape, not for each row. */
  static RowAction reshaping(UnaryOperator<Shape> change) {
    PerShape<Shape> shapes = new PerShape<>(change);
    return withBatches(
        row -> {
          row.reshape(shapes.of(row.shape()));
          return Outcome.KEEP;
        },
        batch -> {
          batch.reshape(shapes.of(batch.shape()));
          return true;
        });
  }
}
