package io.refinery.engine.workspace;

import java.util.Arrays;

/** A place among a {@link Sorter}'s entries. */
public interface Cursor {
  /** Whether the cursor stands at an entry, rather than past the last. */
  boolean hasEntry();

  byte[] key();

  byte[] value();

  void advance();

  default boolean keyStartsWith(byte[] prefix) {
    return hasEntry()
        && key().length >= prefix.length
        && Arrays.equals(key(), 0, prefix.length, prefix, 0, prefix.length);
  }
}
