package io.refinery.engine.dplyr;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;

/** Keeps the first so many rows of each key, and holds none back. It is for bounded input alone. */
record FirstRows(RowKey columns, long count) implements KeyedAction {
  @Override
  public byte[] key(Row row) {
    return columns.bytes(row);
  }

  @Override
  public Outcome apply(Row row, KeyState state) {
    byte[] stored = state.get();
    long seen = stored == null ? 0 : new ByteSource(stored).number();
    if (seen < count) {
      state.put(new ByteSink(8).putNumber(seen + 1).toArray());
    }
    return Outcome.keepIf(seen < count);
  }

  @Override
  public boolean standsForRow() {
    return count == 1;
  }

  @Override
  public boolean readsWholeRow() {
    return columns.isOfAll();
  }

  @Override
  public String fingerprint() {
    return "first " + count + " of " + columns.fingerprint();
  }
}
