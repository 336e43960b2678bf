package io.refinery.stream.ledger;

import io.refinery.contracts.report.Tally.RecordResult;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredReceipt;
import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettled;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyValueStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One task's account of its source records. It is kept on the heap, and saved once in each
 * transaction, just before the commit; open rejects go to the store at once.
 */
public final class Ledger {
  // These stand in a position's offsets where a source has its topic's id.
  public static final String SHUFFLE = "shuffle";
  public static final String COMMANDS = "commands";

  private final KeyValueStore store;
  private final OriginIndex origins;

  private final SourceTallies counts;
  private final RemoteWrites remoteWrites;
  private final Map<String, long[]> nextOffsets = new HashMap<>();
  private final Map<String, Long> edges;
  private final Map<String, Long> rejectedByStep;
  private final Map<String, Long> rejectedEver;
  private final Map<String, Long> filteredByStep;

  /** A version may take over within a poll, when the store takes no writes. */
  private final Map<Integer, StoredPosition> unsavedTakeovers = new HashMap<>();

  private StoredPosition saved;
  private int version;

  private long windowsEnded;
  private long settledEver;
  private long unwrittenEver;
  private long oldestEnded = Long.MAX_VALUE;

  /** Also those of windows' rows, which are no source records and so are in no count. */
  private long openRejects;

  private boolean partlyOut;
  private boolean partlyRejected;

  public Ledger(KeyValueStore store) {
    this.store = store;
    origins = new OriginIndex(store);

    byte[] stored = store.get(LedgerFormat.positionKey());
    saved = stored == null ? LedgerFormat.BEGINNING : LedgerFormat.POSITIONS.decode(stored);
    version = saved.getVersion();
    counts = new SourceTallies(saved);
    remoteWrites = new RemoteWrites(saved.getRemoteWrites());
    saved.getOffsets().forEach(this::moveTo);
    if (stored == null) {
      moveTo(COMMANDS, 0);
    }
    edges = new HashMap<>(saved.getEdges());
    rejectedByStep = new HashMap<>(saved.getRejectedByStep());
    rejectedEver = new HashMap<>(saved.getRejectedEver());
    filteredByStep = new HashMap<>(saved.getFilteredByStep());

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

  public RemoteWrites remoteWrites() {
    return remoteWrites;
  }

  /** The newest version that has taken a record of this partition. */
  public int version() {
    return version;
  }

  /** Notes for good where a version takes over, as a filtered record leaves no other sign of it. */
  public void reachVersion(int number) {
    reachVersion(number, Map.of(), counts.read());
  }

  /**
   * The same with its first record, which is counted in already, as are any that wait behind it.
   */
  public void reachVersion(int number, String topicId, SourceRecord first) {
    reachVersion(number, Map.of(topicId, first.offset()), first.row() - 1);
  }

  private void reachVersion(int number, Map<String, Long> offsets, long read) {
    if (number != version) {
      StoredPosition before = now(StoredPosition.newBuilder(saved));
      before.getOffsets().putAll(offsets);
      before = StoredPosition.newBuilder(before).setRead(read).build();
      unsavedTakeovers.put(number, before);
      version = number;
    }
  }

  /** Counts a source's record in, and gives its number. */
  public long admit(String source) {
    return counts.admit(source);
  }

  public long read() {
    return counts.read();
  }

  /** The next offset in the topic with this id, unless nothing of it was read yet. */
  public OptionalLong nextOffset(String topicId) {
    long[] next = nextOffsets.get(topicId);
    return next == null ? OptionalLong.empty() : OptionalLong.of(next[0]);
  }

  public void moveTo(String topicId, long nextOffset) {
    nextOffsets.computeIfAbsent(topicId, unread -> new long[1])[0] = nextOffset;
  }

  /** Counts offsets that were gone before a source could read them. */
  public void missed(String source, long offsets) {
    counts.of(source).miss(offsets);
  }

  public void edgePassed(String edge, long rows) {
    edges.merge(edge, rows, Long::sum);
  }

  public void rowWritten() {
    partlyOut = true;
  }

  /** Whether a row of the record that is ending was written. */
  public boolean isPartlyOut() {
    return partlyOut;
  }

  public void rowFiltered(String step) {
    filteredByStep.merge(step, 1L, Long::sum);
  }

  /**
   * A step has dropped a row that it held, or with -1 takes that back. A record of the source, if
   * any, was out by it alone.
   */
  public void heldRowFiltered(String step, @Nullable String source, int rows) {
    filteredByStep.merge(step, (long) rows, Long::sum);
    if (source != null) {
      counts.of(source).end(RecordResult.OUT, -rows);
      counts.of(source).end(RecordResult.FILTERED, rows);
      unwrittenEver += rows;
    }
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
    // A builder would look up each default, at more cost than all the rest.
    put(
        new StoredReject(
            record.stored(),
            underVersion,
            why,
            0,
            List.of(),
            true,
            List.of(),
            null,
            List.of(),
            false,
            false));
    return true;
  }

  /** Opens a reject for a record that was counted as written. */
  public void writtenRecordRejected(StoredReject reject) {
    openRejects++;
    if (!SourceRecord.of(reject.getSource()).isWindow()) {
      counts.of(reject.getSource().getSourceName()).move(RecordResult.OUT, RecordResult.REJECTED);
      unwrittenEver++;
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

  /** The open rejects of earlier readings of the same record, for any source. */
  public List<StoredReject> earlierRejectsOf(SourceRecord record) {
    return origins.rowsOf(record.topic(), record.offset()).stream()
        .filter(row -> row < record.row())
        .map(this::openReject)
        .filter(Objects::nonNull)
        // A topic that was made again has other records at the same offsets.
        .filter(earlier -> earlier.getSource().getTimestamp() == record.timestamp())
        .toList();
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
    origins.change(open.getSource(), rows -> rows.remove(row));
    rejectedByStep.merge(open.getWhy().getStep(), -1L, Long::sum);
    openRejects--;
    if (!SourceRecord.of(open.getSource()).isWindow()) {
      counts
          .of(open.getSource().getSourceName())
          .move(RecordResult.REJECTED, RecordResult.of(anyWritten, false));
      settledEver++;
      if (anyWritten) {
        remoteWrites.recordOut(open.getSource().getSourceName());
      }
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
    origins.change(source, rows -> rows.add(source.getRow()));
    store.put(LedgerFormat.rejectKey(source.getRow()), LedgerFormat.REJECTS.encode(reject));
  }

  /** Counts a record by the results of its rows, which end one after the other. */
  public void recordEnded(SourceRecord record) {
    if (record.isWindow()) {
      windowsEnded++;
    } else {
      if (record.timestamp() >= 0) {
        oldestEnded = Math.min(oldestEnded, record.timestamp());
      }
      RecordResult result = RecordResult.of(partlyOut, partlyRejected);
      counts.of(record.source()).end(result, 1);
      remoteWrites.recordEnded();
      if (result == RecordResult.OUT) {
        remoteWrites.recordOut(record.source());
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

  /** Saves the position, of which the rest of the task has filled in its own parts. */
  public void save(StoredPosition.Builder position) {
    unsavedTakeovers.forEach(
        (number, before) ->
            store.put(LedgerFormat.takeoverKey(number), LedgerFormat.POSITIONS.encode(before)));
    unsavedTakeovers.clear();
    StoredPosition now = now(position);
    if (!now.equals(saved)) {
      store.put(LedgerFormat.positionKey(), LedgerFormat.POSITIONS.encode(now));
      saved = now;
    }
  }

  private StoredPosition now(StoredPosition.Builder position) {
    Map<String, Long> offsets = new HashMap<>();
    nextOffsets.forEach((topicId, next) -> offsets.put(topicId, next[0]));
    counts.save(position);
    return position
        .setVersion(version)
        .setRejectedByStep(new HashMap<>(rejectedByStep))
        .setRejectedEver(new HashMap<>(rejectedEver))
        .setFilteredByStep(new HashMap<>(filteredByStep))
        .setEdges(new HashMap<>(edges))
        .setWindowsEnded(windowsEnded)
        .setSettled(settledEver)
        .setUnwritten(unwrittenEver)
        .setOffsets(offsets)
        .setRemoteWrites(remoteWrites.stored())
        .setPartlyOut(partlyOut)
        .setPartlyRejected(partlyRejected)
        .build();
  }
}
