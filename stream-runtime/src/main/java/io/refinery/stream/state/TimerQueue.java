package io.refinery.stream.state;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored timers of one input of one operator, over all keys, in the order of their times. */
public final class TimerQueue {
  private static final int BYTES_AT_ONCE = 2 * 1024 * 1024;

  private final NamedState store;
  private final byte[] step;

  /** No timer lies before this key. Starting there spares a walk past those that were deleted. */
  private byte[] cursor;

  private byte @Nullable [] leastAdded;
  private long earliest = Long.MIN_VALUE;

  /** A timer, and the key whose state it is for. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Entry(long time, long tag, byte[] key) {}

  TimerQueue(NamedState store, byte[] step) {
    this.store = store;
    this.step = step;
    cursor = step;
  }

  /**
   * No timer is before this time. There may be none at it either, until {@link #due} has looked.
   */
  public long earliest() {
    return earliest;
  }

  public boolean mayBeDue(long upTo) {
    return earliest <= upTo && earliest != Long.MAX_VALUE;
  }

  /** The first few timers up to a time. They stay until they are removed, in this order. */
  public List<Entry> due(long upTo, int most) {
    cursor = leastAdded == null ? cursor : least(cursor, leastAdded);
    leastAdded = null;
    earliest = Long.MAX_VALUE;
    List<Entry> due = new ArrayList<>();
    long bytes = 0;
    byte[] end = keyOf(new Entry(Long.MAX_VALUE, Long.MAX_VALUE, NamedState.FIRST));
    try (KeyValueIterator entries = store.range(cursor, end)) {
      while (due.size() < most && bytes < BYTES_AT_ONCE && entries.hasNext()) {
        Entry timer = entryOf(entries.next().key());
        earliest = Math.min(earliest, timer.time);
        if (timer.time > upTo) {
          break;
        }
        due.add(timer);
        bytes += timer.key.length;
      }
    }
    return due;
  }

  void add(Entry timer) {
    byte[] key = keyOf(timer);
    store.put(key, new byte[0]);
    leastAdded = leastAdded == null ? key : least(key, leastAdded);
    earliest = Math.min(earliest, timer.time);
  }

  void remove(Entry timer) {
    cursor = keyOf(timer);
    store.put(cursor, null);
    earliest = leastAdded == null ? timer.time : Math.min(timer.time, entryOf(leastAdded).time);
  }

  private byte[] keyOf(Entry timer) {
    return ByteBuffer.allocate(step.length + 2 * Long.BYTES + timer.key.length)
        .put(step)
        .putLong(timer.time ^ Long.MIN_VALUE)
        .putLong(timer.tag ^ Long.MIN_VALUE)
        .put(timer.key)
        .array();
  }

  private Entry entryOf(byte[] key) {
    ByteBuffer numbers = ByteBuffer.wrap(key).position(step.length);
    return new Entry(
        numbers.getLong() ^ Long.MIN_VALUE,
        numbers.getLong() ^ Long.MIN_VALUE,
        Arrays.copyOfRange(key, numbers.position(), key.length));
  }

  private static byte[] least(byte[] one, byte[] other) {
    return Arrays.compareUnsigned(one, other) <= 0 ? one : other;
  }
}
