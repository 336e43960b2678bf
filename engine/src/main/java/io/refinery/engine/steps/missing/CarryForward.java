package io.refinery.engine.steps.missing;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Takes;
import io.refinery.engine.step.Walk;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Fills cells from the last row that had a value. The state is that value for each column. */
final class CarryForward implements Walk.Move {
  /** By the names of the columns that are read, so that the state outlasts a new order of them. */
  private final Map<String, Slot> slots = new TreeMap<>();

  private final RowAction copyInto;

  CarryForward(Scope scope, Cells cells) {
    scope.mark(Footprint.Trait.COUNTS_NOTHING);
    List<Slot> targets = new ArrayList<>();
    copyInto =
        cells.each(
            scope,
            Takes.ANYTHING,
            column -> {
              targets.add(new Slot(column.name()));
              return row -> Outcome.KEEP;
            });
    for (int i = 0; i < targets.size(); i++) {
      slots.put(Text.fold(cells.columns().get(i).text()), targets.get(i));
    }
  }

  /** The columns whose values the state holds. */
  String fingerprint() {
    return Json.write(List.copyOf(slots.keySet()));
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
    for (Slot slot : slots.values()) {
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
