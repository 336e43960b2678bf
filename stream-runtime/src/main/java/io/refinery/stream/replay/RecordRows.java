package io.refinery.stream.replay;

import io.refinery.contracts.Limits;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredRows;
import io.refinery.contracts.stored.stream.StoredVisit;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * Follows a record that has made several rows, as they end one after the other. If any is rejected,
 * the reject remembers which were written, so that a replay does not write them again.
 */
public final class RecordRows {
  static final long NOT_WRITTEN = 0;

  private static final AvroCodec<StoredRows> CODEC = new AvroCodec<>(StoredRows.class);

  private static final int VISIT_BYTES = 512 * 1024;

  private final KeyValueStore store;
  private final Ledger ledger;
  private @Nullable Memory current;
  private boolean stored;

  /** What is remembered of one record's rows, within bounds that let it fit beside the record. */
  static final class Memory {
    private final long row;
    private final List<Long> digests = new ArrayList<>();
    private final Set<StoredVisit> visits = new LinkedHashSet<>();
    private long visitBytes;
    private boolean whole = true;

    Memory(long row) {
      this.row = row;
    }

    void addRow(long digest) {
      whole = whole && digests.size() < Limits.ROWS_FROM_ONE && digests.add(digest);
    }

    void addVisits(List<StoredVisit> more) {
      for (StoredVisit visit : more) {
        if (whole && visits.add(visit)) {
          visitBytes += ReplayContext.sizeOf(visit);
          whole = visitBytes <= VISIT_BYTES;
        }
      }
    }

    StoredReject.Builder addedTo(StoredReject reject) {
      SourceRecord source = SourceRecord.of(reject.getSource());
      return StoredReject.newBuilder(reject)
          .setSource(source.with(source.replayContext().atRest(visits)).stored())
          .setRows(digests)
          .setReplayable(whole);
    }
  }

  public RecordRows(TaskState state, Ledger ledger) {
    store = state.of(StateName.ENDING_RECORD);
    state.onSave(position -> save());
    this.ledger = ledger;
    byte[] bytes = store.get(NamedState.FIRST);
    if (bytes != null) {
      StoredRows saved = CODEC.decode(bytes);
      Memory memory = new Memory(saved.getRow());
      saved.getDigests().forEach(memory::addRow);
      memory.addVisits(saved.getVisits());
      memory.whole = saved.getWhole();
      current = memory;
      stored = true;
    }
  }

  /** Tells one row's output from another's, and is never {@link #NOT_WRITTEN}. */
  static long digest(RowResult.Refined row) {
    Checksum high = new CRC32C();
    Checksum low = new CRC32();
    for (OutputRecord output : row.outputs()) {
      byte[] content = output.value() == null ? output.key() : output.value();
      if (content != null) {
        high.update(content);
        low.update(content);
      }
    }
    return high.getValue() << Integer.SIZE | low.getValue() | 1;
  }

  public void note(InFlightRow inFlight) {
    if (current == null && inFlight.lastRow()) {
      return;
    }
    Memory memory = current == null ? new Memory(inFlight.source().row()) : current;
    memory.addRow(
        inFlight.result() instanceof RowResult.Refined refined ? digest(refined) : NOT_WRITTEN);
    memory.addVisits(inFlight.source().replayContext().visits());
    current = inFlight.lastRow() ? null : memory;
    StoredReject reject = inFlight.lastRow() ? ledger.rejectOfEndingRecord(memory.row) : null;
    if (reject != null) {
      ledger.amend(reject, memory.addedTo(reject).build());
    }
  }

  /** Whether some rows of this record have ended, and others have not. */
  public boolean isEnding(long row) {
    return current != null && current.row == row;
  }

  private void save() {
    if (current != null) {
      List<StoredVisit> visits = List.copyOf(current.visits);
      store.put(
          NamedState.FIRST,
          CODEC.encode(new StoredRows(current.row, current.digests, visits, current.whole)));
    } else if (stored) {
      store.put(NamedState.FIRST, null);
    }
    stored = current != null;
  }
}
