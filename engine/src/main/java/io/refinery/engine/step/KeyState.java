package io.refinery.engine.step;

import org.jspecify.annotations.Nullable;

/** What one keyed step remembers for one key: in a state store on a stream, or in a local spill. */
public interface KeyState {
  byte @Nullable [] get();

  void put(byte[] state);

  /** More state of the same key, kept apart so that a row pays only for the pages that it needs. */
  KeyState page(long number);

  default StateReader reader() {
    return StateReader.ONLY;
  }
}
