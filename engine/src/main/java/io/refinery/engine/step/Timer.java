package io.refinery.engine.step;

/**
 * A call that is due once an input's watermark is at this time. Equal timers of a key are one.
 *
 * @param time in milliseconds since 1970
 * @param tag whatever tells the operator what the timer is for
 */
public record Timer(int input, long time, long tag) {
  /** The most rows that one call should emit. It sets its timer again for the rest. */
  public static final int ROWS_AT_ONCE = 1_000;

  public static Timer at(long time) {
    return new Timer(0, time, 0);
  }
}
