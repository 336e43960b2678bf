package io.refinery.engine.steps.missing;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Takes;
import io.refinery.engine.step.Walk;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.List;

/** Fills cells from the last row that had a value. The state is that value for each column. */
final class Carrying implements Walk.Move {
  private final List<Slot> slots = new ArrayList<>();
  private final RowAction copyInto;

  Carrying(Scope scope, Cells cells) {
    copyInto =
        cells.each(
            scope,
            Takes.ANYTHING,
            column -> {
              slots.add(new Slot(column.name()));
              return row -> Outcome.KEEP;
            });
  }

  @Override
  public Outcome apply(Row row, byte[] order, KeyState state) {
    Outcome outcome = copyInto.apply(row);
    if (outcome != Outcome.KEEP) {
      return outcome;
    }
    byte[] stored = state.get();
    ByteSource before = stored == null ? null : new ByteSource(stored);
    ByteSink after = new ByteSink(32);
    for (Slot slot : slots) {
      Object carried = before == null ? null : ValueCodec.read(before);
      if (carried != null && slot.get(row) == null) {
        slot.set(row, carried);
      }
      ValueCodec.write(slot.get(row), after);
    }
    state.put(after.toArray());
    return Outcome.KEEP;
  }
}
