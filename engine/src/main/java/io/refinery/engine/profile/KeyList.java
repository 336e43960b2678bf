package io.refinery.engine.profile;

import io.refinery.engine.value.ByteSearch;
import java.util.Arrays;

/**
 * {@link ValueKey Keys} end to end in one array of words, so that they are copied, hashed and
 * compared eight bytes at a time. An entry is known by its offset. Its first word holds the key's
 * length and the number of rows that it stands for, and the key follows, filled up with zeros.
 */
final class KeyList {
  private static final int LENGTH_BITS = 16;
  private static final long LATER_BYTES = 0x8080808080808080L;

  private long[] words = new long[8];
  private int end;
  private int size;
  private long rows;
  // The bytes of the key that is being put together.
  private int written;

  void add(byte[] key, int from, int to, long count) {
    add(ByteSearch.wordOrRest(key, from), key, from + Long.BYTES, to - from, count);
  }

  /** Adds the key that is a tag and then these bytes, for one row. */
  void add(byte tag, byte[] bytes, int from, int to) {
    long first = ByteSearch.wordOrRest(bytes, from) << Byte.SIZE | tag;
    add(first, bytes, from + Long.BYTES - 1, to - from + 1, 1);
  }

  private void add(long first, byte[] bytes, int second, int length, long count) {
    long[] out = reserve(length);
    int to = end;
    out[to++] = count << LENGTH_BITS | length;
    long word = first;
    int left = length;
    for (int at = second; left > Long.BYTES; left -= Long.BYTES, at += Long.BYTES) {
      out[to++] = word;
      word = ByteSearch.wordOrRest(bytes, at);
    }
    out[to] = word & (-1L >>> (Long.SIZE - left * Byte.SIZE));
    end = to + 1;
    rows += count;
    size++;
  }

  void add(KeyList other, int entry) {
    int width = other.next(entry) - entry;
    System.arraycopy(other.words, entry, reserve(other.length(entry)), end, width);
    end += width;
    rows += other.count(entry);
    size++;
  }

  /** Begins a key of up to 32 bytes, which {@link #put} adds to. */
  KeyList open(byte tag) {
    reserve(4 * Long.BYTES)[end + 1] = tag;
    written = 1;
    return this;
  }

  /** Puts up to eight bytes, the lowest first. The other bits are 0. */
  KeyList put(long bytes, int length) {
    int at = end + 1 + (written >>> 3);
    int shift = (written & 7) * Byte.SIZE;
    words[at] |= bytes << shift;
    words[at + 1] = bytes >>> 1 >>> (Long.SIZE - 1 - shift);
    written += length;
    return this;
  }

  /** Ends the key, which stands for one row. */
  void close() {
    words[end] = 1L << LENGTH_BITS | written;
    end = next(end);
    rows++;
    size++;
  }

  /** A word is always spare, so that eight bytes can be read from anywhere in a key. */
  private long[] reserve(int length) {
    int needed = end + (length >>> 3) + 3;
    if (needed > words.length) {
      words = Arrays.copyOf(words, Math.max(needed, words.length + words.length / 2));
    }
    return words;
  }

  int size() {
    return size;
  }

  /** The sum of the counts. */
  long rows() {
    return rows;
  }

  /** The first entry is 0, and this comes after the last. */
  int end() {
    return end;
  }

  int next(int entry) {
    return entry + ((length(entry) + 2 * Long.BYTES - 1) >>> 3);
  }

  /** In bytes. */
  int length(int entry) {
    return (char) words[entry];
  }

  /** It is 0 for a key whose rows were moved to an earlier entry. */
  long count(int entry) {
    return words[entry] >>> LENGTH_BITS;
  }

  void addTo(int entry, long count) {
    words[entry] += count << LENGTH_BITS;
    rows += count;
  }

  byte tag(int entry) {
    return (byte) words[entry + 1];
  }

  /** The array in use. An entry's key starts at the word after the entry. */
  long[] words() {
    return words;
  }

  byte[] key(int entry) {
    byte[] key = new byte[length(entry)];
    for (int at = 0; at < key.length; at++) {
      key[at] = (byte) (words[entry + 1 + (at >>> 3)] >>> (at * Byte.SIZE));
    }
    return key;
  }

  Object value(int entry) {
    return ValueKey.read(key(entry));
  }

  /** For each entry in turn, what {@link ValueKey#hash} gives for its key. */
  long[] hashes() {
    long[] hashes = new long[size];
    for (int i = 0, entry = 0; i < hashes.length; i++, entry = next(entry)) {
      hashes[i] = WordHash.of(words, entry + 1, length(entry));
    }
    return hashes;
  }

  /** How many characters a key of UTF-8 has, with its tag. */
  int characters(int entry) {
    int count = length(entry);
    for (int at = entry + 1, next = next(entry); at < next; at++) {
      // A character's later bytes start with the bits 10.
      long later = words[at] & ~(words[at] << 1) & LATER_BYTES;
      count -= (int) (((later >>> 7) * (LATER_BYTES >>> 7)) >>> 56);
    }
    return count;
  }

  boolean isSame(int entry, KeyList other, int otherEntry) {
    if (length(entry) != other.length(otherEntry)) {
      return false;
    }
    long difference = 0;
    for (int at = next(entry) - entry - 1; at > 0; at--) {
      difference |= words[entry + at] ^ other.words[otherEntry + at];
    }
    return difference == 0;
  }

  /** Whether one key comes before another by its bytes. */
  boolean isBefore(int one, int other) {
    int shared = Math.min(length(one), length(other));
    for (int at = 1; (at - 1) * Long.BYTES < shared; at++) {
      if (words[one + at] != words[other + at]) {
        return Long.reverseBytes(words[one + at]) + Long.MIN_VALUE
            < Long.reverseBytes(words[other + at]) + Long.MIN_VALUE;
      }
    }
    return length(one) < length(other);
  }

  long memory() {
    return (long) words.length * Long.BYTES;
  }

  void clear() {
    end = 0;
    size = 0;
    rows = 0;
  }
}
