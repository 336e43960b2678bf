package io.refinery.runner.spill;

import io.refinery.engine.workspace.Cursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The entries of a sorter that are in memory. */
final class Batch {
  /** An entry, two array headers with their padding, and places in the list and in the sort. */
  private static final int BYTES_PER_ENTRY = 88;

  private final List<Entry> entries = new ArrayList<>();
  private long bytes;

  private static final class Entry implements Comparable<Entry> {
    // The key's first bytes settle most comparisons without a visit to the array.
    final long start;
    final byte[] key;
    final byte[] value;

    Entry(byte[] key, byte[] value) {
      this.key = key;
      this.value = value;
      long first = 0;
      for (int i = 0; i < Long.BYTES; i++) {
        first = first << Byte.SIZE | (i < key.length ? key[i] & 0xFF : 0);
      }
      start = first;
    }

    @Override
    public int compareTo(Entry other) {
      return start != other.start
          ? Long.compareUnsigned(start, other.start)
          : Arrays.compareUnsigned(key, other.key);
    }
  }

  /** Adds an entry, and says how much memory it takes. */
  long add(byte[] key, byte[] value) {
    long size = (long) BYTES_PER_ENTRY + key.length + value.length;
    entries.add(new Entry(key, value));
    bytes += size;
    return size;
  }

  long bytes() {
    return bytes;
  }

  Cursor sorted() {
    Collections.sort(entries);
    return new Cursor() {
      private int at;

      @Override
      public boolean hasEntry() {
        return at < entries.size();
      }

      @Override
      public byte[] key() {
        return entries.get(at).key;
      }

      @Override
      public byte[] value() {
        return entries.get(at).value;
      }

      @Override
      public void advance() {
        at++;
      }
    };
  }
}
