package io.refinery.engine.step;

import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Failure;
import org.jspecify.annotations.Nullable;

/** A column that a step writes. It applies the step's {@code on_error}. */
public final class Output {
  private final Slot slot;
  private final boolean recovers;
  private final @Nullable Object fallback;

  Output(Slot slot, boolean recovers, @Nullable Object fallback) {
    this.slot = slot;
    this.recovers = recovers;
    this.fallback = fallback;
  }

  /** Writes a value, or deals with a {@link Failure} in its place. */
  public Outcome set(Row row, @Nullable Object result) {
    if (!(result instanceof Failure failure)) {
      slot.set(row, result);
    } else if (recovers) {
      slot.set(row, fallback);
    } else {
      return new Outcome.Rejected(slot.name(), failure.reason());
    }
    return Outcome.KEEP;
  }

  /** Writes values to these rows of a batch, or with null to all: see {@link RowBatch#write}. */
  public boolean set(RowBatch batch, Vector values, boolean @Nullable [] rows) {
    return batch.write(slot, values, rows);
  }
}
