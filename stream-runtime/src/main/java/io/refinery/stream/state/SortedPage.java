package io.refinery.stream.state;

import io.refinery.engine.step.SortedState.Entry;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A few neighbours among {@link SortedPages}, open on the heap. */
final class SortedPage {
  private static final int MOST_ENTRIES = 32;
  private static final int STORED_BYTES = 4 * 1024;

  /** The greatest key that belongs here. Null for the page that follows all others. */
  final byte @Nullable [] last;

  /** Whether the store has a page under that key. */
  final boolean isStored;

  /** No earlier page reaches this key, as far as a search has shown. */
  byte @Nullable [] from;

  private final ArrayList<Entry> entries = new ArrayList<>();
  private boolean isChanged;

  SortedPage(byte @Nullable [] last, boolean isStored) {
    this.last = last;
    this.isStored = isStored;
  }

  static SortedPage read(byte[] last, byte[] stored) {
    SortedPage page = new SortedPage(last, true);
    for (ByteSource in = new ByteSource(stored); in.hasMore(); ) {
      byte[] value = in.block();
      page.entries.add(new Entry(in.hasMore() ? in.block() : last, value));
    }
    return page;
  }

  /** Whether a key that is no greater than its last is known to belong here. */
  boolean reachesBackTo(byte[] key) {
    return from != null && Arrays.compareUnsigned(from, key) <= 0;
  }

  int size() {
    return entries.size();
  }

  boolean isChanged() {
    return isChanged;
  }

  @Nullable Entry get(byte[] key) {
    int at = find(key);
    return at < 0 ? null : entries.get(at);
  }

  /** Null removes the entry. Gives the one that was there. */
  @Nullable Entry set(byte[] key, @Nullable Entry entry) {
    int at = find(key);
    isChanged |= at >= 0 || entry != null;
    if (at >= 0) {
      return entry == null ? entries.remove(at) : entries.set(at, entry);
    } else if (entry != null) {
      entries.add(-at - 1, entry);
    }
    return null;
  }

  /** Adds its share of a range to the list, until that has so many. */
  void collect(byte[] first, byte @Nullable [] before, int most, List<Entry> into) {
    int end = before == null ? entries.size() : ceiling(before);
    for (int at = end == 0 ? 0 : ceiling(first); at < end && into.size() < most; at++) {
      into.add(entries.get(at));
    }
  }

  /**
   * Moves its first entries to a new page if it has too many. Keys mostly rise at the end, so there
   * it leaves full pages behind.
   */
  @Nullable SortedPage split() {
    if (entries.size() <= MOST_ENTRIES) {
      return null;
    }
    List<Entry> moved = entries.subList(0, last == null ? MOST_ENTRIES : MOST_ENTRIES / 2);
    byte[] boundary = moved.get(moved.size() - 1).key();
    SortedPage lower = new SortedPage(boundary, false);
    lower.entries.addAll(moved);
    lower.isChanged = true;
    lower.from = from;
    moved.clear();
    from = after(boundary);
    return lower;
  }

  /**
   * Gives the pages to store, each with the key of its last entry. In one, each value but the last
   * is followed by its key. A large entry has a page to itself.
   */
  void write(ByteSink buffer, BiConsumer<byte[], byte[]> pages) {
    buffer.clear();
    for (int at = 0; at < entries.size(); at++) {
      byte[] key = entries.get(at).key();
      buffer.putBlock(entries.get(at).value());
      Entry next = at + 1 == entries.size() ? null : entries.get(at + 1);
      if (next == null
          || (long) buffer.size() + key.length + next.key().length + next.value().length
              > STORED_BYTES) {
        pages.accept(key, buffer.toArray());
        buffer.clear();
      } else {
        buffer.putBlock(key);
      }
    }
  }

  /** The least key that is greater. */
  static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  private int ceiling(byte[] key) {
    int at = find(key);
    return at < 0 ? -at - 1 : at;
  }

  /** A binary search that tries the end first. */
  private int find(byte[] key) {
    int low = 0;
    int high = entries.size() - 1;
    for (int at = high; low <= high; at = (low + high) >>> 1) {
      int order = Arrays.compareUnsigned(entries.get(at).key(), key);
      if (order == 0) {
        return at;
      } else if (order < 0) {
        low = at + 1;
      } else {
        high = at - 1;
      }
    }
    return -low - 1;
  }
}
