package io.refinery.runner.spill;

import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.HeapSorter;

/** The entries of a sorter that are in memory. */
final class Batch {
  /** An entry, two array headers with their padding, and places in the list and in the sort. */
  private static final int BYTES_PER_ENTRY = 88;

  private final HeapSorter entries = new HeapSorter();
  private long bytes;

  /** Adds an entry, and says how much memory it takes. */
  long add(byte[] key, byte[] value) {
    long size = (long) BYTES_PER_ENTRY + key.length + value.length;
    entries.add(key, value);
    bytes += size;
    return size;
  }

  long bytes() {
    return bytes;
  }

  Cursor sorted() {
    return entries.read();
  }
}
