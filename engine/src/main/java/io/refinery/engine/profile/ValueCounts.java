package io.refinery.engine.profile;

import java.util.concurrent.ThreadLocalRandom;

/** How often each key occurs, in order of first appearance, with no object for each. */
final class ValueCounts {
  private static final long MIX = 0x9E3779B97F4A7C15L;
  private static final long HASH_BITS = -1L << Integer.SIZE;

  /** Up to so many slots, most are kept free, as a second step is a mispredicted branch. */
  private static final int SPARSE_SLOTS = 2_048;

  /** No input can be made to crowd the slots, and no figure depends on them. */
  private static final long SEED = ThreadLocalRandom.current().nextLong();

  private final KeyList keys = new KeyList();
  // Open addressing: half of a key's hash, and then one more than its entry. A free slot has 0.
  private long[] slots = new long[8];

  @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
  private long prefetched;

  void addAll(KeyList batch) {
    long[] hashes = hashes(batch);
    if (slots.length > SPARSE_SLOTS) {
      prefetch(hashes);
    }
    for (int i = 0, entry = 0; i < hashes.length; i++, entry = batch.next(entry)) {
      long hash = hashes[i];
      int slot = firstSlot(hash);
      long taken;
      while ((taken = slots[slot]) != 0
          && ((taken & HASH_BITS) != hash || !keys.isSame((int) taken - 1, batch, entry))) {
        slot = (slot + 1) & (slots.length - 1);
      }
      if (taken == 0) {
        insert(slot, hash, batch, entry);
      } else {
        keys.addTo((int) taken - 1, batch.count(entry));
      }
    }
  }

  private static long[] hashes(KeyList batch) {
    long[] words = batch.words();
    long[] hashes = new long[batch.size()];
    for (int i = 0, entry = 0; i < hashes.length; i++) {
      int next = batch.next(entry);
      long hash = SEED + batch.length(entry);
      for (entry++; entry < next; entry++) {
        hash = (hash ^ words[entry]) * MIX;
        hash ^= hash >>> Integer.SIZE;
      }
      hashes[i] = (hash * MIX) & HASH_BITS;
    }
    return hashes;
  }

  /** Without branches between them, the waits for a large table's memory overlap. */
  private void prefetch(long[] hashes) {
    long[] words = keys.words();
    for (long hash : hashes) {
      prefetched += words[(int) slots[firstSlot(hash)]];
    }
  }

  private int firstSlot(long hash) {
    return (int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1));
  }

  private void insert(int slot, long hash, KeyList batch, int entry) {
    slots[slot] = hash | (keys.end() + 1);
    keys.add(batch, entry);
    if (keys.size() * (slots.length < SPARSE_SLOTS ? 8 : 2) > slots.length) {
      grow();
    }
  }

  private void grow() {
    long[] before = slots;
    slots = new long[before.length * 2];
    for (long taken : before) {
      if (taken != 0) {
        int slot = firstSlot(taken);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = taken;
      }
    }
  }

  /** Each different key once. */
  KeyList keys() {
    return keys;
  }

  long memory() {
    return keys.memory() + (long) slots.length * Long.BYTES;
  }
}
