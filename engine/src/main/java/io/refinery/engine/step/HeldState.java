package io.refinery.engine.step;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of one key, on the heap. */
public final class HeldState implements KeyState {
  private byte @Nullable [] state;
  private @Nullable Map<Long, KeyState> pages;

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

  @Override
  public KeyState page(long number) {
    if (pages == null) {
      pages = new HashMap<>();
    }
    return pages.computeIfAbsent(number, unused -> new HeldState(null));
  }
}
