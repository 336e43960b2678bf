package io.refinery.engine.workspace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A sorter for entries that are known to fit in memory. */
public final class HeapSorter implements Sorter {
  private final List<Entry> entries = new ArrayList<>();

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

  @Override
  public void add(byte[] key, byte[] value) {
    entries.add(new Entry(key, value));
  }

  @Override
  public Cursor read() {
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

  @Override
  public void close() {
    entries.clear();
  }
}
