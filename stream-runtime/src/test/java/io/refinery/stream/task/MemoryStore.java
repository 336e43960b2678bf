package io.refinery.stream.task;

import io.refinery.stream.state.KeyValue;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.KeyValueStore;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A store on the heap. */
final class MemoryStore implements KeyValueStore {
  final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);
  boolean isReadOnly;
  long writes;

  @Override
  public byte[] get(byte[] key) {
    return entries.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    if (isReadOnly) {
      throw new IllegalStateException("no record is being processed");
    }
    writes++;
    entries.compute(key, (same, old) -> value);
  }

  @Override
  public KeyValueIterator range(byte[] from, byte[] to) {
    var snapshot = new TreeMap<>(entries.subMap(from, true, to, true));
    return new KeyValueIterator() {
      @Override
      public boolean hasNext() {
        return !snapshot.isEmpty();
      }

      @Override
      public KeyValue next() {
        var first = snapshot.pollFirstEntry();
        return new KeyValue(first.getKey(), first.getValue());
      }

      @Override
      public byte[] peekNextKey() {
        return snapshot.firstKey();
      }

      @Override
      public void close() {}
    };
  }
}
