package io.refinery.engine.step;

import org.jspecify.annotations.Nullable;

/** A state whose change can still be refused. */
final class TrialState implements KeyState {
  private final KeyState real;
  private byte @Nullable [] state;

  TrialState(KeyState real) {
    this.real = real;
    state = real.get();
  }

  @Override
  public byte @Nullable [] get() {
    return state;
  }

  @Override
  public void put(byte[] changed) {
    state = changed;
  }

  @Override
  public KeyState page(long number) {
    return real.page(number);
  }

  @Override
  public StateReader reader() {
    return real.reader();
  }
}
