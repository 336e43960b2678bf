package io.refinery.stream.replay;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredRows;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import org.jspecify.annotations.Nullable;

/**
 * Follows a record that has made several rows, as they end one after the other. If any is rejected,
 * the reject remembers which were written, so that a replay does not write them again.
 */
public final class RecordRows {

  private static final AvroCodec<StoredRows> CODEC = new AvroCodec<>(StoredRows.class);

  private final KeyValueStore store;
  private final Ledger ledger;
  private @Nullable EndedRows current;
  private boolean stored;

  public RecordRows(TaskState state, Ledger ledger) {
    store = state.of(StateName.ENDING_RECORD);
    state.onSave(position -> save());
    this.ledger = ledger;
    byte[] bytes = store.get(NamedState.FIRST);
    if (bytes != null) {
      current = new EndedRows(CODEC.decode(bytes));
      stored = true;
    }
  }

  public void note(InFlightRow inFlight) {
    if (current == null && inFlight.lastRow()) {
      return;
    }
    EndedRows memory = current == null ? new EndedRows(inFlight.source().row()) : current;
    memory.add(
        inFlight,
        inFlight.result() instanceof RowResult.Refined refined
            ? EndedRows.digest(refined.outputs())
            : EndedRows.NOT_WRITTEN);
    current = inFlight.lastRow() ? null : memory;
    StoredReject reject = inFlight.lastRow() ? ledger.rejectOfEndingRecord(memory.row()) : null;
    if (reject != null) {
      ledger.amend(reject, memory.addedTo(reject).build());
    }
  }

  /** Whether some rows of this record have ended, and others have not. */
  public boolean isEnding(long row) {
    return current != null && current.row() == row;
  }

  /** The same of any record. */
  public boolean isEnding() {
    return current != null;
  }

  private void save() {
    if (current != null) {

      store.put(NamedState.FIRST, CODEC.encode(current.stored()));
    } else if (stored) {
      store.put(NamedState.FIRST, null);
    }
    stored = current != null;
  }
}
