package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import org.jspecify.annotations.Nullable;

/** An operator that needs nothing but one value for each key, and holds no row back. */
public interface KeyedAction extends Operator {
  /** The row's key, or null for a row that passes as it is and needs no state. */
  byte @Nullable [] key(Row row);

  /** Sees the rows of one key in their order. */
  Outcome apply(Row row, KeyState state);

  /** Whether the key is made of all columns, and not just of some that the step names. */
  default boolean readsWholeRow() {
    return false;
  }

  @Override
  default byte @Nullable [] key(Row row, int input) {
    return key(row);
  }

  @Override
  default Outcome process(Row row, int input, OperatorContext context) {
    return apply(row, context.value());
  }
}
