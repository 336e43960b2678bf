package io.refinery.engine.aggregate;

import io.refinery.engine.value.ByteSink;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Tells which of the values at the end of a growing array it has had before. A set of objects would
 * miss the processor's cache several times for each. No value may be the start of another.
 */
final class RepeatFilter {
  /** Nobody can choose values that collide. No result depends on it. */
  private static final long MULTIPLIER = ThreadLocalRandom.current().nextLong() | 1;

  /** Each has a hash in its upper half, and one more than a position in its lower. */
  private long[] table = new long[16];

  private int size;

  /** Notes the value from this position to the end, unless it is a repeat. */
  boolean add(ByteSink values, int from) {
    byte[] bytes = values.array();
    long mixed = 0;
    for (int i = from; i < values.size(); i++) {
      mixed = (Long.rotateLeft(mixed, 29) + bytes[i] + 1) * MULTIPLIER;
    }
    int hash = (int) (mixed >>> Integer.SIZE);
    int mask = table.length - 1;
    int at = hash & mask;
    for (; table[at] != 0; at = (at + 1) & mask) {
      int other = (int) table[at] - 1;
      if ((int) (table[at] >>> Integer.SIZE) == hash
          && Arrays.equals(
              bytes, other, other + values.size() - from, bytes, from, values.size())) {
        return false;
      }
    }
    table[at] = (long) hash << Integer.SIZE | (from + 1);
    if (++size > table.length / 2) {
      grow();
    }
    return true;
  }

  long heapBytes() {
    return (long) Long.BYTES * table.length;
  }

  private void grow() {
    long[] old = table;
    table = new long[2 * old.length];
    int mask = table.length - 1;
    for (long entry : old) {
      int at = (int) (entry >>> Integer.SIZE) & mask;
      while (entry != 0 && table[at] != 0) {
        at = (at + 1) & mask;
      }
      table[at] |= entry;
    }
  }
}
