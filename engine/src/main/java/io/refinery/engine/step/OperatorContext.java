package io.refinery.engine.step;

import io.refinery.engine.row.Row;

/**
 * What an {@link Operator} has of its host during one call: the state and timers of one key, and
 * the way out for rows. Times are milliseconds since 1970.
 */
public interface OperatorContext {
  /**
   * The key's one value. It is forgotten after the operator's retention, and a replayed row finds
   * it as it was when that row first came.
   */
  KeyState value();

  /** The key's entries under this name. They stay until the operator removes them. */
  SortedState sorted(String name);

  SlotState slots();

  StateReader reader();

  /** A row of this input with an earlier time is late. */
  long watermark(int input);

  /** Whether the input's watermark is past this time only because the input has fallen quiet. */
  boolean isPassedOver(int input, long time);

  /** How far timers have fired ahead of the watermark, for the stray rows of a quiet topic. */
  long flushedUpTo();

  void setTimer(Timer timer);

  /** Keeps the watermarks of the steps below at this time, until the key gives another or none. */
  void hold(long time);

  void release();

  /**
   * Asks for {@link Operator#onExpiry} once the watermark is at this time and retention is over.
   */
  void retain(long time);

  /** Says that something of this time is not retained at all, so that it counts as expired. */
  void skipRetention(long time);

  /** What was retained under this time, or an earlier one, may be gone. */
  long expiredUpTo();

  /** Sends a row on to the next step. */
  void emit(MadeRow row);

  /** The row that is being processed as bytes, with its origin. */
  byte[] park(Row row);

  Row restore(byte[] parked);

  /**
   * Nothing has come of a parked row of the first input, so it counts as filtered. A host that has
   * all rows at hand can tell that by itself.
   */
  default void discard(byte[] parked) {}

  /** Something has come of a discarded row after all. */
  default void reclaim(byte[] parked) {}

  /** Orders the row among those of its key: by its partition's order, and otherwise by time. */
  long place();

  /** Greater than any that the key has had from here. */
  long nextNumber();

  /** Whether the row is of a reject that is being replayed. */
  boolean isReplay();

  /** Whether another operator takes what this one emits. */
  boolean isRememberedBelow();
}
