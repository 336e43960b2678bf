package io.refinery.engine.profile;

import io.refinery.engine.value.ByteSearch;
import java.util.Arrays;
import org.apache.datasketches.memory.XxHash;

/** How often each key occurs, in order of first appearance, with no object for each. */
final class ValueCounts {
  private static final int FIRST_CAPACITY = 4;

  private byte[] keys = new byte[64];
  private int[] ends = new int[FIRST_CAPACITY];
  private long[] hashes = new long[FIRST_CAPACITY];
  private long[] counts = new long[FIRST_CAPACITY];
  // Open addressing: one more than an entry's number, under the rest of its hash's bits, or 0.
  private int[] slots = new int[FIRST_CAPACITY * 2];
  private int size;

  /** Sketches store these hashes, so the function never changes. */
  static long hash(byte[] bytes, int from, int to) {
    return XxHash.hashByteArr(bytes, from, to - from, 0);
  }

  void add(byte[] bytes, int from, int to, long count) {
    add(bytes, from, to, hash(bytes, from, to), count);
  }

  void add(byte[] bytes, int from, int to, long hash, long count) {
    int mask = slots.length - 1;
    int tag = (int) hash;
    int slot = tag & mask;
    for (int taken = slots[slot]; taken != 0; taken = slots[slot]) {
      int entry = (taken & mask) - 1;
      if (((taken ^ tag) & ~mask) == 0 && holds(entry, bytes, from, to)) {
        counts[entry] += count;
        return;
      }
      slot = (slot + 1) & mask;
    }
    int start = from(size);
    int end = start + to - from;
    if (end > keys.length) {
      keys = Arrays.copyOf(keys, Math.max(end, keys.length + keys.length / 2));
    }
    System.arraycopy(bytes, from, keys, start, to - from);
    ends[size] = end;
    hashes[size] = hash;
    counts[size] = count;
    slots[slot] = (tag & ~mask) | ++size;
    if (size == ends.length) {
      grow();
    }
  }

  private boolean holds(int entry, byte[] bytes, int from, int to) {
    int start = from(entry);
    return ends[entry] - start == to - from && ByteSearch.same(keys, start, bytes, from, to - from);
  }

  int size() {
    return size;
  }

  /** The array that holds every key, each between {@link #from} and {@link #to}. */
  byte[] keys() {
    return keys;
  }

  int from(int entry) {
    return entry == 0 ? 0 : ends[entry - 1];
  }

  int to(int entry) {
    return ends[entry];
  }

  long hashOf(int entry) {
    return hashes[entry];
  }

  long count(int entry) {
    return counts[entry];
  }

  long memory() {
    return keys.length + 28L * ends.length;
  }

  void clear() {
    Arrays.fill(slots, 0);
    size = 0;
  }

  private void grow() {
    ends = Arrays.copyOf(ends, size * 2);
    hashes = Arrays.copyOf(hashes, size * 2);
    counts = Arrays.copyOf(counts, size * 2);
    slots = new int[size * 4];
    int mask = slots.length - 1;
    for (int entry = 0; entry < size; entry++) {
      int slot = (int) hashes[entry] & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = ((int) hashes[entry] & ~mask) | (entry + 1);
    }
  }
}
