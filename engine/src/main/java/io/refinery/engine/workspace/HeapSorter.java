package io.refinery.engine.workspace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A sorter for entries that are known to fit in memory. */
public final class HeapSorter implements Sorter {
  private final List<Map.Entry<byte[], byte[]>> entries = new ArrayList<>();

  @Override
  public void add(byte[] key, byte[] value) {
    entries.add(Map.entry(key, value));
  }

  @Override
  public Cursor read() {
    entries.sort(Map.Entry.comparingByKey(Arrays::compareUnsigned));
    return new Cursor() {
      private int at;

      @Override
      public boolean hasEntry() {
        return at < entries.size();
      }

      @Override
      public byte[] key() {
        return entries.get(at).getKey();
      }

      @Override
      public byte[] value() {
        return entries.get(at).getValue();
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
