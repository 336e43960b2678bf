package io.refinery.stream.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A range of a store's keys on the heap. It has every entry before a boundary, so it can tell that
 * a key is absent without asking the store. The boundary moves to what the budget allows. Changes
 * are stored at a commit, and an entry that has come and gone by then never is.
 */
final class StateCache {
  private static final int BUCKET_BITS = 12;
  private static final int ENTRY_OVERHEAD = 120;
  private static final int UNSAVED_BYTES = 8 * 1024 * 1024;
  private static final int LOADED_AT_ONCE = 4 * 1024 * 1024;

  private final NamedState store;
  private final byte[] first;
  private final byte[] end;
  private final CacheBudget budget;

  /**
   * By the first bits in which keys differ, as one deep tree would miss the processor's cache at
   * each level. From the boundary on they have only unsaved changes, among them removals.
   */
  private final List<@Nullable NavigableMap<byte[], Cell>> buckets = new ArrayList<>(0);

  private final List<Cell> unsaved = new ArrayList<>();
  private byte[] boundary;
  private long bytes;
  private long budgeted;
  private long unsavedBytes;
  private boolean isClosed;

  private static final class Cell {
    final byte[] key;
    byte @Nullable [] value;
    boolean mayBeStored;
    boolean isUnsaved;

    Cell(byte[] key, boolean mayBeStored) {
      this.key = key;
      this.mayBeStored = mayBeStored;
    }

    long bytes() {
      return (long) ENTRY_OVERHEAD + key.length + (value == null ? 0 : value.length);
    }
  }

  /** Each key is the first, with at least two bytes more. The end follows them all. */
  StateCache(NamedState store, byte[] first, byte[] end, CacheBudget budget) {
    this.store = store;
    this.first = first;
    this.end = end;
    this.budget = budget;
    boundary = first;
    resize();
  }

  byte @Nullable [] get(byte[] key) {
    Cell cell = bucketOf(key).get(key);
    if (cell != null) {
      return cell.value;
    }
    return isCached(key) ? null : store.get(key);
  }

  void put(byte[] key, byte @Nullable [] value) {
    boolean isCached = isCached(key);
    Cell cell = value == null && isCached ? bucketOf(key).remove(key) : cellOf(key, isCached);
    if (cell == null) {
      return;
    }
    bytes -= cell.bytes();
    unsavedBytes -= cell.isUnsaved ? cell.bytes() : 0;
    cell.value = value;
    bytes += value == null && isCached ? 0 : cell.bytes();
    unsavedBytes += cell.bytes();
    if (!cell.isUnsaved) {
      cell.isUnsaved = true;
      unsaved.add(cell);
    }
    if (unsavedBytes > UNSAVED_BYTES) {
      save();
    }
  }

  /** The first entry from one key on, and before a greater one of the same bucket. */
  @Nullable KeyValue first(byte[] from, byte[] before) {
    Iterator<Cell> own = bucketOf(from).subMap(from, before).values().iterator();
    while (own.hasNext()) {
      Cell cell = own.next();
      if (isCached(cell.key)) {
        return new KeyValue(cell.key, requireNonNull(cell.value));
      }
      write(cell);
      own.remove();
      bytes -= cell.bytes();
    }
    if (Arrays.compareUnsigned(before, boundary) <= 0) {
      return null;
    }
    try (KeyValueIterator entries = store.range(isCached(from) ? boundary : from, before)) {
      return hasEntryBefore(before, entries) ? entries.next() : null;
    }
  }

  void save() {
    for (Cell cell : unsaved) {
      write(cell);
      if (!isCached(cell.key) && bucketOf(cell.key).remove(cell.key, cell)) {
        bytes -= cell.bytes();
      }
    }
    unsaved.clear();
    unsavedBytes = 0;
    resize();
  }

  /** Gives the heap back for good. What is unsaved is lost. */
  void close() {
    isClosed = true;
    buckets.clear();
    unsaved.clear();
    boundary = first;
    bytes = 0;
    unsavedBytes = 0;
    resize();
  }

  private Cell cellOf(byte[] key, boolean isCached) {
    return bucketOf(key)
        .computeIfAbsent(
            key,
            absent -> {
              Cell cell = new Cell(key, !isCached);
              bytes += cell.bytes();
              return cell;
            });
  }

  private NavigableMap<byte[], Cell> bucketOf(byte[] key) {
    if (buckets.isEmpty()) {
      buckets.addAll(Collections.nCopies(1 << BUCKET_BITS, null));
    }
    int bits = (key[first.length] & 0xFF) << Byte.SIZE | (key[first.length + 1] & 0xFF);
    int at = bits >> (Short.SIZE - BUCKET_BITS);
    NavigableMap<byte[], Cell> bucket = buckets.get(at);
    if (bucket == null) {
      bucket = new TreeMap<>(Arrays::compareUnsigned);
      buckets.set(at, bucket);
    }
    return bucket;
  }

  private boolean isCached(byte[] key) {
    return Arrays.compareUnsigned(key, boundary) < 0;
  }

  private void write(Cell cell) {
    if (cell.isUnsaved && (cell.value != null || cell.mayBeStored)) {
      store.put(cell.key, cell.value);
      cell.mayBeStored = cell.value != null;
    }
    cell.isUnsaved = false;
  }

  /** It grows only while well below its allowance, or it would load what it has just dropped. */
  private void resize() {
    long allowance = isClosed ? 0 : budget.allowance(budgeted);
    for (int at = buckets.size() - 1; bytes > allowance; at--) {
      NavigableMap<byte[], Cell> bucket = buckets.get(at);
      while (bucket != null && !bucket.isEmpty() && bytes > allowance) {
        Cell last = requireNonNull(bucket.pollLastEntry()).getValue();
        bytes -= last.bytes();
        boundary = last.key;
      }
    }
    long wanted = Math.min(allowance / 4 * 3, bytes + LOADED_AT_ONCE);
    if (bytes < wanted && !Arrays.equals(boundary, end)) {
      try (KeyValueIterator entries = store.range(boundary, end)) {
        while (bytes < wanted && hasEntryBefore(end, entries)) {
          KeyValue entry = entries.next();
          Cell cell = new Cell(entry.key(), true);
          cell.value = entry.value();
          bucketOf(cell.key).put(cell.key, cell);
          bytes += cell.bytes();
        }
        boundary = entries.hasNext() ? entries.peekNextKey() : end;
      }
    }
    budget.resized(budgeted, bytes);
    budgeted = bytes;
  }

  private static boolean hasEntryBefore(byte[] key, KeyValueIterator entries) {
    return entries.hasNext() && !Arrays.equals(entries.peekNextKey(), key);
  }
}
