package io.refinery.engine.step;

import org.jspecify.annotations.Nullable;

/**
 * Numbered entries of one key that change with every row. However often that is, each is stored
 * once in a transaction.
 */
public interface SlotState {
  byte @Nullable [] get(long slot);

  /** Null removes the entry. */
  void put(long slot, byte @Nullable [] value);

  /** Keeps bytes that will not change apart from their slot, and gives a number to find them by. */
  long putAside(byte[] values);

  byte[] aside(long number);

  void dropAside(long number);
}
