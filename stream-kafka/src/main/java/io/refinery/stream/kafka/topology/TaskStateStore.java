package io.refinery.stream.kafka.topology;

import io.refinery.stream.state.KeyValue;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.KeyValueStore;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where a task keeps what is not in its ledger. A flow without state has little of that, such as
 * records that wait, and keeps it under a prefix in the ledger's store, which spares it a
 * changelog. When the flow gains a state store, one transaction moves those entries there.
 */
final class TaskStateStore implements KeyValueStore {
  private static final byte PREFIX = '~';
  private static final byte[] FIRST = {PREFIX};
  private static final byte[] END = {PREFIX + 1};
  private static final byte[] HAS_OWN_STORE = {'!'};

  private final KeyValueStore ledger;
  private @Nullable KeyValueStore pending;
  private @Nullable KeyValueStore own;

  /**
   * @param state null if the topology has no state store
   */
  TaskStateStore(KeyValueStore ledger, @Nullable KeyValueStore state) {
    this.ledger = ledger;
    boolean moved = ledger.get(HAS_OWN_STORE) != null;
    if (moved && state == null) {
      throw new IllegalStateException("the flow has gained state on another instance");
    }
    pending = moved ? null : state;
    try (KeyValueIterator embedded = ledger.range(FIRST, END)) {
      own = embedded.hasNext() ? null : state;
    }
  }

  /** Takes the state store into use, if there is a new one. A commit has to follow. */
  void settle() {
    KeyValueStore state = pending;
    if (state != null) {
      try (KeyValueIterator embedded = ledger.range(FIRST, END)) {
        while (embedded.hasNext()) {
          KeyValue entry = embedded.next();
          state.put(bare(entry.key()), entry.value());
          ledger.put(entry.key(), null);
        }
      }
      ledger.put(HAS_OWN_STORE, new byte[0]);
      own = state;
      pending = null;
    }
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return own == null ? ledger.get(prefixed(key)) : own.get(key);
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    if (own == null) {
      ledger.put(prefixed(key), value);
    } else {
      own.put(key, value);
    }
  }

  @Override
  public KeyValueIterator range(byte[] from, byte[] to) {
    if (own != null) {
      return own.range(from, to);
    }
    KeyValueIterator entries = ledger.range(prefixed(from), prefixed(to));
    return new KeyValueIterator() {
      @Override
      public boolean hasNext() {
        return entries.hasNext();
      }

      @Override
      public KeyValue next() {
        KeyValue entry = entries.next();
        return new KeyValue(bare(entry.key()), entry.value());
      }

      @Override
      public byte[] peekNextKey() {
        return bare(entries.peekNextKey());
      }

      @Override
      public void close() {
        entries.close();
      }
    };
  }

  private static byte[] prefixed(byte[] key) {
    byte[] longer = Arrays.copyOf(FIRST, key.length + 1);
    System.arraycopy(key, 0, longer, 1, key.length);
    return longer;
  }

  private static byte[] bare(byte[] key) {
    return Arrays.copyOfRange(key, 1, key.length);
  }
}
