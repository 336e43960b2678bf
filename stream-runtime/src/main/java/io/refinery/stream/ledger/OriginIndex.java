package io.refinery.stream.ledger;

import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.KeyValueStore;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Finds a task's open rejects by the topic and offset of their record. A look-up that finds nothing
 * costs a store more than a write, so a reject past all the others is filed without one.
 */
final class OriginIndex {
  private static final int LOOKED_AHEAD = 64;
  private static final int BETWEEN_LOOKS = 1_024;

  private final KeyValueStore store;

  /** No entry has a greater offset than this, in the keys' order, once that is known. */
  private long greatest;

  private boolean isKnown;
  private int untilNextLook;

  OriginIndex(KeyValueStore store) {
    this.store = store;
  }

  Set<Long> rowsOf(String topic, long offset) {
    return isKnown && isPast(offset)
        ? new TreeSet<>()
        : LedgerFormat.rowsOf(store.get(LedgerFormat.originKey(topic, offset)));
  }

  /** The change says whether it has made a difference. */
  void change(StoredRecord record, Predicate<Set<Long>> change) {
    long offset = record.getOffset();
    if (!isKnown && untilNextLook-- == 0) {
      lookAhead(offset);
    }
    Set<Long> rows = rowsOf(record.getTopic(), offset);
    if (change.test(rows)) {
      store.put(LedgerFormat.originKey(record.getTopic(), offset), LedgerFormat.rejectKeys(rows));
      greatest = isPast(offset) ? offset : greatest;
    }
  }

  private boolean isPast(long offset) {
    return Long.compareUnsigned(offset, greatest) > 0;
  }

  private void lookAhead(long offset) {
    untilNextLook = BETWEEN_LOOKS;
    greatest = offset;
    try (KeyValueIterator later =
        store.range(LedgerFormat.originKey("", offset), LedgerFormat.positionKey())) {
      for (int n = 0; n < LOOKED_AHEAD && !isKnown; n++) {
        byte[] key = later.hasNext() ? later.next().key() : LedgerFormat.positionKey();
        isKnown = LedgerFormat.isPosition(key);
        greatest = isKnown ? greatest : ByteBuffer.wrap(key).getLong(1);
      }
    }
  }
}
