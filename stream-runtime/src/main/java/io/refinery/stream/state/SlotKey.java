package io.refinery.stream.state;

import java.util.Arrays;

/** One of a key's slots, as a map on the heap finds it. */
final class SlotKey implements Comparable<SlotKey> {
  final byte[] key;
  final long number;
  private final int hash;

  SlotKey(byte[] key, long number) {
    this.key = key;
    this.number = number;
    hash = Arrays.hashCode(key) * 0x9E3779B9 + Long.hashCode(number);
  }

  /** Keeps a hash map quick among keys that were chosen to collide. */
  @Override
  public int compareTo(SlotKey other) {
    return number == other.number
        ? Arrays.compareUnsigned(key, other.key)
        : Long.compare(number, other.number);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SlotKey same && number == same.number && Arrays.equals(key, same.key);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
