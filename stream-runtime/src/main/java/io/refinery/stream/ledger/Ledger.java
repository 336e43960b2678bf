package io.refinery.stream.ledger;

import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredReceipt;
import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettled;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyValueStore;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One task's account of its source records. It is kept on the heap, and saved once in each
 * transaction, just before the commit; open rejects go to the store at once.
 */
public final class Ledger {
  /** Stands in a position's offsets where a source has its topic's id. */
  public static final String SHUFFLE = "shuffle";

  private static final long UNREAD = -1;

  private final KeyValueStore store;
  private final String sourceId;
  private final Map<String, Long> rejectedByStep;
  private final Map<String, Long> rejectedEver;
  private final Map<String, Long> filteredByStep;
  private StoredPosition saved;
  private int version;
  private long read;
  private long out;
  private long filtered;
  private long rejected;
  private long missed;
  private long windowsEnded;
  private long settledEver;
  private long unwrittenEver;
  private long oldestEnded = Long.MAX_VALUE;

  /** Also those of windows' rows, which are no source records and so are in no count. */
  private long openRejects;

  private long sourceOffset;
  private long shuffleOffset;
  private boolean partlyOut;
  private boolean partlyRejected;

  public Ledger(KeyValueStore store, String sourceId) {
    this.store = store;
    this.sourceId = sourceId;
    byte[] stored = store.get(LedgerFormat.positionKey());
    saved = stored == null ? LedgerFormat.BEGINNING : LedgerFormat.POSITIONS.decode(stored);
    version = saved.getVersion();
    read = saved.getRead();
    sourceOffset = saved.getOffsets().getOrDefault(sourceId, UNREAD);
    out = saved.getOut();
    filtered = saved.getFiltered();
    rejected = saved.getRejected();
    rejectedByStep = new HashMap<>(saved.getRejectedByStep());
    rejectedEver = new HashMap<>(saved.getRejectedEver());
    filteredByStep = new HashMap<>(saved.getFilteredByStep());
    missed = saved.getMissed();
    windowsEnded = saved.getWindowsEnded();
    settledEver = saved.getSettled();
    unwrittenEver = saved.getUnwritten();
    openRejects = rejectedByStep.values().stream().mapToLong(Long::longValue).sum();
    partlyOut = saved.getPartlyOut();
    partlyRejected = saved.getPartlyRejected();
  }

  /** The position as it was last saved. */
  public StoredPosition saved() {
    return saved;
  }

  /** The newest version that has taken a record of this partition. */
  public int version() {
    return version;
  }

  public void reachVersion(int number) {
    version = number;
  }

  /** Counts a source record in, and gives its number. */
  public long admit(long offset) {
    sourceOffset = offset + 1;
    return ++read;
  }

  public long read() {
    return read;
  }

  /** The source's next offset, unless nothing of it was read yet. */
  public OptionalLong nextOffset() {
    return sourceOffset == UNREAD ? OptionalLong.empty() : OptionalLong.of(sourceOffset);
  }

  public void goBackTo(long offset) {
    sourceOffset = offset;
  }

  /** Goes on at an offset without reading a record. */
  public void jump(long offset, long missedOffsets) {
    sourceOffset = offset;
    missed += missedOffsets;
  }

  public void passShuffle(long offset) {
    shuffleOffset = offset + 1;
  }

  public void rowWritten() {
    partlyOut = true;
  }

  public void rowFiltered(String step) {
    filteredByStep.merge(step, 1L, Long::sum);
  }

  /** Opens a reject, unless an earlier row of the same record has, and says whether it did. */
  public boolean rowRejected(SourceRecord record, int underVersion, StoredReason why) {
    if (partlyRejected) {
      return false;
    }
    partlyRejected = true;
    openRejects++;
    rejectedByStep.merge(why.getStep(), 1L, Long::sum);
    rejectedEver.merge(RejectCause.keyOf(why), 1L, Long::sum);
    put(
        StoredReject.newBuilder()
            .setSource(record.stored())
            .setVersion(underVersion)
            .setWhy(why)
            .build());
    return true;
  }

  /** Opens a reject for a record that was counted as written. */
  public void writtenRecordRejected(StoredReject reject) {
    openRejects++;
    if (!SourceRecord.of(reject.getSource()).isWindow()) {
      out--;
      unwrittenEver++;
      rejected++;
    }
    rejectedByStep.merge(reject.getWhy().getStep(), 1L, Long::sum);
    rejectedEver.merge(RejectCause.keyOf(reject.getWhy()), 1L, Long::sum);
    put(reject);
  }

  public boolean hasOpenRejects() {
    return openRejects > 0;
  }

  public @Nullable StoredReject openReject(long row) {
    byte[] stored = store.get(LedgerFormat.rejectKey(row));
    return stored == null ? null : LedgerFormat.REJECTS.decode(stored);
  }

  /** The open reject of an earlier reading of the same record, if there is one. */
  public @Nullable StoredReject earlierRejectOf(SourceRecord record) {
    byte[] key = store.get(LedgerFormat.originKey(record.topic(), record.offset()));
    StoredReject earlier =
        key == null || LedgerFormat.rowOf(key) >= record.row()
            ? null
            : openReject(LedgerFormat.rowOf(key));
    // A topic that was made again has other records at the same offsets.
    return earlier != null && earlier.getSource().getTimestamp() == record.timestamp()
        ? earlier
        : null;
  }

  /** The reject that the record whose rows are ending has opened, if it has. */
  public @Nullable StoredReject rejectOfEndingRecord(long row) {
    return partlyRejected ? openReject(row) : null;
  }

  /** Changes what is known of an open reject. It is still counted once. */
  public void amend(StoredReject open, StoredReject amended) {
    rejectedByStep.merge(open.getWhy().getStep(), -1L, Long::sum);
    rejectedByStep.merge(amended.getWhy().getStep(), 1L, Long::sum);
    put(amended);
  }

  /** Closes a reject. What people did to it by hand stays on record. */
  public void settle(StoredReject open, Settled how, boolean anyWritten, long now) {
    long row = open.getSource().getRow();
    store.put(LedgerFormat.rejectKey(row), null);
    byte[] origin =
        LedgerFormat.originKey(open.getSource().getTopic(), open.getSource().getOffset());
    if (Arrays.equals(store.get(origin), LedgerFormat.rejectKey(row))) {
      store.put(origin, null);
    }
    rejectedByStep.merge(open.getWhy().getStep(), -1L, Long::sum);
    openRejects--;
    if (!SourceRecord.of(open.getSource()).isWindow()) {
      rejected--;
      settledEver++;
      countUnrejected(anyWritten);
    }
    if (how == Settled.DISCARDED || open.getOriginal() != null) {
      StoredSettled settled = new StoredSettled(open, how.toString(), now);
      store.put(LedgerFormat.settledKey(row), LedgerFormat.SETTLED.encode(settled));
    }
  }

  public void enter(StoredReceipt receipt) {
    store.put(LedgerFormat.receiptKey(), LedgerFormat.RECEIPTS.encode(receipt));
  }

  private void put(StoredReject reject) {
    StoredRecord source = reject.getSource();
    store.put(
        LedgerFormat.originKey(source.getTopic(), source.getOffset()),
        LedgerFormat.rejectKey(source.getRow()));
    store.put(
        LedgerFormat.rejectKey(reject.getSource().getRow()), LedgerFormat.REJECTS.encode(reject));
  }

  /** Counts a record by the fates of its rows, which end one after the other. */
  public void recordEnded(SourceRecord record) {
    if (record.isWindow()) {
      windowsEnded++;
    } else {
      if (record.timestamp() >= 0) {
        oldestEnded = Math.min(oldestEnded, record.timestamp());
      }
      if (partlyRejected) {
        rejected++;
      } else {
        countUnrejected(partlyOut);
      }
    }
    partlyOut = false;
    partlyRejected = false;
  }

  /** The earliest timestamp among the records that have ended since this was last asked. */
  public OptionalLong takeOldestEnded() {
    long oldest = oldestEnded;
    oldestEnded = Long.MAX_VALUE;
    return oldest == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(oldest);
  }

  private void countUnrejected(boolean anyWritten) {
    if (anyWritten) {
      out++;
    } else {
      filtered++;
    }
  }

  /** Saves the position, of which the rest of the task has filled in its own parts. */
  public void save(StoredPosition.Builder position) {
    Map<String, Long> offsets = new HashMap<>(saved.getOffsets());
    if (sourceOffset != UNREAD) {
      offsets.put(sourceId, sourceOffset);
    }
    if (shuffleOffset > 0) {
      offsets.put(SHUFFLE, shuffleOffset);
    }
    StoredPosition now =
        position
            .setVersion(version)
            .setRead(read)
            .setOut(out)
            .setFiltered(filtered)
            .setRejected(rejected)
            .setRejectedByStep(new HashMap<>(rejectedByStep))
            .setRejectedEver(new HashMap<>(rejectedEver))
            .setFilteredByStep(new HashMap<>(filteredByStep))
            .setMissed(missed)
            .setWindowsEnded(windowsEnded)
            .setSettled(settledEver)
            .setUnwritten(unwrittenEver)
            .setOffsets(offsets)
            .setPartlyOut(partlyOut)
            .setPartlyRejected(partlyRejected)
            .build();
    if (!now.equals(saved)) {
      store.put(LedgerFormat.positionKey(), LedgerFormat.POSITIONS.encode(now));
      saved = now;
    }
  }
}
