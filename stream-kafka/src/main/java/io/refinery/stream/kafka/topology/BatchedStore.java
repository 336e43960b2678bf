package io.refinery.stream.kafka.topology;

import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.KeyValueStore;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Makes a store's writes in batches, in their order. RocksDB takes several times as long over a
 * lone write between other work, such as that of a reject.
 */
final class BatchedStore implements KeyValueStore {
  private static final int MOST_BYTES = 128 * 1024;

  private final StreamsStore store;
  private final List<KeyValue<byte[], byte @Nullable []>> unwritten = new ArrayList<>();
  private long bytes;

  BatchedStore(StreamsStore store) {
    this.store = store;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    flush();
    return store.get(key);
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    unwritten.add(new KeyValue<>(key, value));
    bytes += key.length + (value == null ? 0 : value.length);
    if (bytes > MOST_BYTES) {
      flush();
    }
  }

  @Override
  public KeyValueIterator range(byte[] from, byte[] to) {
    flush();
    return store.range(from, to);
  }

  /** Has to come before each commit. */
  void flush() {
    if (!unwritten.isEmpty()) {
      store.store().putAll(unwritten);
      unwritten.clear();
      bytes = 0;
    }
  }
}
