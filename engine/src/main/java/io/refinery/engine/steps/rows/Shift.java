package io.refinery.engine.steps.rows;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Walk;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What lag and lead share: a value carried from one row to another, a few rows on. */
record Shift(
    @Shown("Column") @Param("The column to read.") ColumnName column,
    @Shown("Name of the new column")
        @Param("The column to write. The default adds _lag or _lead to the name.")
        @Nullable ColumnName into,
    @Shown("How many rows away") @Param(value = "How many rows away the value is.", otherwise = "1")
        int offset,
    @Inline Walk walk) {

  Walk.Move move(Scope scope, String suffix) {
    if (offset < 1 || offset > Limits.ROW_OFFSET) {
      throw scope.refusal(
          "offset",
          "an offset is from 1 to " + Limits.ROW_OFFSET,
          "lag looks back, and lead looks ahead");
    }
    scope.mark(Footprint.Trait.COUNTS_NOTHING);
    Column source = scope.column(column);
    Slot input = new Slot(source.name());
    ColumnName name = into == null ? column.renamed(source.name() + suffix) : into;
    RowAction vacancy = NewColumns.reserve(scope, List.of(name), List.of(source));
    Output output = scope.write(name.text(), source.type());
    return (row, order, state) -> {
      Outcome outcome = vacancy.apply(row);
      return outcome == Outcome.KEEP ? output.set(row, exchange(input.get(row), state)) : outcome;
    };
  }

  /** The state is a queue of values: their number, then the values from the oldest on. */
  private @Nullable Object exchange(@Nullable Object value, KeyState state) {
    byte[] stored = state.get();
    ByteSource queue = new ByteSource(stored == null ? new byte[] {0} : stored);
    int waiting = queue.count();
    Object due = waiting == offset ? ValueCodec.read(queue) : null;
    ByteSink next = new ByteSink(32).putNumber(Math.min(waiting + 1, offset)).put(queue.rest());
    ValueCodec.write(value, next);
    state.put(next.toArray());
    return due;
  }
}
