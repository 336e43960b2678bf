package io.refinery.stream.state;

import org.jspecify.annotations.Nullable;

/** Bytes by key, in unsigned byte order. Its changes commit with the task's output. */
public interface KeyValueStore {
  byte @Nullable [] get(byte[] key);

  /** Null removes the key. */
  void put(byte[] key, byte @Nullable [] value);

  /** Both ends are included. The store may be changed while the entries are read. */
  KeyValueIterator range(byte[] from, byte[] to);
}
