package io.refinery.engine.step;

import org.jspecify.annotations.Nullable;

/** The state of one key, on the heap. */
public final class HeldState implements KeyState {
  private byte @Nullable [] state;

  public HeldState(byte @Nullable [] state) {
    this.state = state;
  }

  @Override
  public byte @Nullable [] get() {
    return state;
  }

  @Override
  public void put(byte[] newState) {
    state = newState;
  }
}
