package io.refinery.engine.step;

import org.jspecify.annotations.Nullable;

/**
 * Numbered entries of one key that change with every row. However often that is, each is stored
 * once in a transaction.
 */
public interface SlotState {
  /** An entry as objects, which a host may keep from row to row, and encode when it has to. */
  interface Decoded {
    /** It is not used again afterwards. The slots are for what it puts aside. */
    byte[] encode(SlotState slots);

    /** Roughly the heap that it takes. */
    long heapBytes();
  }

  byte @Nullable [] get(long slot);

  /** Null removes the entry. */
  void put(long slot, byte @Nullable [] value);

  /** What was last given to {@link #change}, unless the host has encoded it since. Only read it. */
  default @Nullable Decoded decoded(long slot) {
    return null;
  }

  /**
   * Makes this the entry, after a change that the host runs once the call has worked. The call must
   * not use the slot again, and must know that the entry will be within its limit.
   */
  default void change(long slot, Decoded value, Runnable change) {
    change.run();
    put(slot, value.encode(this));
  }

  /** Keeps bytes that will not change apart from their slot, and gives a number to find them by. */
  long putAside(byte[] values);

  byte[] aside(long number);

  void dropAside(long number);
}
