package io.refinery.stream.kafka.topology;

import io.refinery.stream.state.KeyValue;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A store of Kafka Streams, as the runtime sees one. */
record StreamsStore(org.apache.kafka.streams.state.KeyValueStore<byte[], byte[]> store)
    implements KeyValueStore {
  @Override
  public byte @Nullable [] get(byte[] key) {
    return store.get(key);
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    store.put(key, value);
  }

  @Override
  public KeyValueIterator range(byte[] from, byte[] to) {
    var entries = store.range(from, to);
    return new KeyValueIterator() {
      @Override
      public boolean hasNext() {
        return entries.hasNext();
      }

      @Override
      public KeyValue next() {
        var entry = entries.next();
        return new KeyValue(entry.key, entry.value);
      }

      @Override
      public byte[] peekNextKey() {
        return entries.peekNextKey();
      }

      @Override
      public void close() {
        entries.close();
      }
    };
  }
}
