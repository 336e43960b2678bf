package io.refinery.stream.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The entries of one {@link StateName}, and no others. Its keys are without the prefix. */
public final class NamedState implements KeyValueStore {
  /** The least key, and that of a state with a single entry. */
  public static final byte[] FIRST = {};

  private final KeyValueStore store;
  private final StateName name;

  NamedState(KeyValueStore store, StateName name) {
    this.store = store;
    this.name = name;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return store.get(name.prefixed(key));
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    store.put(name.prefixed(key), value);
  }

  @Override
  public KeyValueIterator range(byte[] from, byte[] to) {
    return own(store.range(name.prefixed(from), name.prefixed(to)));
  }

  /** The entries from this key to the last. */
  public KeyValueIterator from(byte[] key) {
    return own(store.range(name.prefixed(key), new byte[] {(byte) (name.prefix + 1)}));
  }

  private KeyValueIterator own(KeyValueIterator entries) {
    return new KeyValueIterator() {
      @Override
      public boolean hasNext() {
        // A range includes its end, which may be the first key of the next state.
        return entries.hasNext() && entries.peekNextKey()[0] == name.prefix;
      }

      @Override
      public KeyValue next() {
        KeyValue entry = entries.next();
        return new KeyValue(unprefixed(entry.key()), entry.value());
      }

      @Override
      public byte[] peekNextKey() {
        return unprefixed(entries.peekNextKey());
      }

      @Override
      public void close() {
        entries.close();
      }
    };
  }

  private static byte[] unprefixed(byte[] stored) {
    return Arrays.copyOfRange(stored, 1, stored.length);
  }
}
