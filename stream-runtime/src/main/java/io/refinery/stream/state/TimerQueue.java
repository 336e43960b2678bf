package io.refinery.stream.state;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The timers of one input of one operator, over all keys, in the order of their times.
 *
 * <p>A timer is on the heap until a commit, so one that fires before then is never stored. The
 * others are stored in pages: the first timer is the key, and the rest are the value. A page
 * returns to the heap when its first timer is next, where a timer that was set twice becomes one.
 */
public final class TimerQueue {
  private static final int PAGE_BYTES = 4 * 1024;
  private static final int BYTES_AT_ONCE = 2 * 1024 * 1024;
  private static final int HEAP_BYTES = 4 * BYTES_AT_ONCE;
  private static final int ENTRY_OVERHEAD = 100;
  private static final int KNOWN = 256;
  private static final int LONGEST_KNOWN_KEY = 64;

  private final NamedState store;
  private final byte[] step;
  private final byte[] end;
  private final NavigableSet<Entry> onHeap = new TreeSet<>();
  private long heapBytes;

  /** The last timer that was set, by a hash of its key, as many rows of a key set the same one. */
  private final @Nullable Entry[] known = new Entry[KNOWN];

  /** The key of the first page. Searching from there spares a walk past those that were deleted. */
  private @Nullable Entry firstStored;

  /** A timer, and the key whose state it is for. */
  @SuppressWarnings("ArrayRecordComponent") // Told apart by its order alone.
  public record Entry(long time, long tag, byte[] key) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      if (time != other.time) {
        return Long.compare(time, other.time);
      }
      return tag == other.tag
          ? Arrays.compareUnsigned(key, other.key)
          : Long.compare(tag, other.tag);
    }
  }

  TimerQueue(NamedState store, byte[] step) {
    this.store = store;
    this.step = step;
    end = keyOf(new Entry(Long.MAX_VALUE, Long.MAX_VALUE, NamedState.FIRST));
    firstStored = firstFrom(step);
  }

  /** The time of the first timer, or the greatest long if there is none. */
  public long earliest() {
    return Math.min(
        onHeap.isEmpty() ? Long.MAX_VALUE : onHeap.first().time,
        firstStored == null ? Long.MAX_VALUE : firstStored.time);
  }

  public boolean isDue(long upTo) {
    long earliest = earliest();
    return earliest <= upTo && earliest != Long.MAX_VALUE;
  }

  /** The first few timers up to a time. They stay until they are removed. */
  public List<Entry> due(long upTo, int most) {
    List<Entry> due = new ArrayList<>();
    long bytes = 0;
    Entry last = null;
    while (due.size() < most && bytes < BYTES_AT_ONCE && (last == null || heapBytes < HEAP_BYTES)) {
      Entry next = last == null ? (onHeap.isEmpty() ? null : onHeap.first()) : onHeap.higher(last);
      if (firstStored != null
          && firstStored.time <= upTo
          && (next == null || firstStored.compareTo(next) <= 0)) {
        loadPage(firstStored);
      } else if (next == null || next.time > upTo) {
        break;
      } else {
        due.add(next);
        bytes += next.key.length;
        last = next;
      }
    }
    return due;
  }

  void add(Entry timer) {
    if (timer.key.length <= LONGEST_KNOWN_KEY) {
      int place = placeAmongKnown(timer);
      Entry other = known[place];
      if (other != null && other.compareTo(timer) == 0) {
        return;
      }
      known[place] = timer;
    }
    putOnHeap(timer);
    if (heapBytes >= HEAP_BYTES) {
      save();
    }
  }

  void remove(Entry timer) {
    known[placeAmongKnown(timer)] = null;
    while (firstStored != null && firstStored.compareTo(timer) <= 0) {
      loadPage(firstStored);
    }
    if (onHeap.remove(timer)) {
      heapBytes -= ENTRY_OVERHEAD + timer.key.length;
    }
    if (heapBytes >= HEAP_BYTES) {
      save();
    }
  }

  void save() {
    while (!onHeap.isEmpty()) {
      Entry first = requireNonNull(onHeap.pollFirst());
      byte[] key = keyOf(first);
      byte[] before = firstStored == null ? null : store.get(key);
      if (before != null) {
        unpack(first, before);
      }
      ByteSink rest = new ByteSink(64);
      while (!onHeap.isEmpty()
          && key.length + rest.size() + onHeap.first().key.length < PAGE_BYTES) {
        Entry timer = requireNonNull(onHeap.pollFirst());
        rest.putNumber(timer.time - first.time)
            .putNumber(timer.tag - first.tag)
            .putBlock(timer.key);
      }
      store.put(key, rest.toArray());
      firstStored = firstStored == null || first.compareTo(firstStored) < 0 ? first : firstStored;
    }
    heapBytes = 0;
  }

  /** Its pages are about to be removed from the store. */
  void clear() {
    Arrays.fill(known, null);
    firstStored = null;
  }

  private static int placeAmongKnown(Entry timer) {
    return Arrays.hashCode(timer.key) & (KNOWN - 1);
  }

  private void loadPage(Entry first) {
    byte[] key = keyOf(first);
    putOnHeap(first);
    unpack(first, requireNonNull(store.get(key)));
    store.put(key, null);
    firstStored = firstFrom(key);
  }

  private void unpack(Entry first, byte[] rest) {
    for (ByteSource in = new ByteSource(rest); in.hasMore(); ) {
      putOnHeap(new Entry(first.time + in.number(), first.tag + in.number(), in.block()));
    }
  }

  private void putOnHeap(Entry timer) {
    if (onHeap.add(timer)) {
      heapBytes += ENTRY_OVERHEAD + timer.key.length;
    }
  }

  private @Nullable Entry firstFrom(byte[] key) {
    try (KeyValueIterator pages = store.range(key, end)) {
      return pages.hasNext() ? entryOf(pages.peekNextKey()) : null;
    }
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
}
