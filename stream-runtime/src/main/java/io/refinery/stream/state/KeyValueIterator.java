package io.refinery.stream.state;

import java.util.Iterator;

/** Some of a store's entries, in the order of their keys. */
public interface KeyValueIterator extends Iterator<KeyValue>, AutoCloseable {
  byte[] peekNextKey();

  @Override
  void close();
}
