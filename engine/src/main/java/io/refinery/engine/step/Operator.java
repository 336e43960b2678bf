package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step that remembers rows. It holds no state itself: its host takes each row to the state of its
 * key, fires its timers as the watermark passes them, and saves what it has put. A topic's task and
 * a file's run are both such hosts.
 */
public non-sealed interface Operator extends Action {
  /**
   * The row's key. Null passes the row as it is, unless the operator goes by {@link #eventTime}.
   *
   * @param input 0, or 1 for a row of the step's second input
   */
  byte @Nullable [] key(Row row, int input);

  /** Takes a row. Those of one key and source partition come in their order. */
  Outcome process(Row row, int input, OperatorContext context);

  /** What the state means. An edit that leaves this and the step's id alone keeps the state. */
  String fingerprint();

  /** How the operator goes by its rows' times. Without it there are no watermarks or timers. */
  default @Nullable EventTime eventTime() {
    return null;
  }

  /** The watermark has reached a timer that was set for this key. */
  default void onTimer(Timer timer, OperatorContext context) {}

  /** How long a key's value, and what is {@linkplain OperatorContext#retain retained}, is kept. */
  default @Nullable Duration retention() {
    return null;
  }

  /** Removes what was retained under this time, and says whether it was still there. */
  default boolean onExpiry(long time, OperatorContext context) {
    return false;
  }

  /** The row's time, or null if it has none. */
  default @Nullable Instant time(Row row, int input) {
    EventTime time = eventTime();
    return time == null ? row.origin().time() : time.columns().get(input).of(row);
  }

  /** The aggregate calls that the state holds. An edit of some leaves the others their state. */
  default List<String> figures() {
    return List.of();
  }

  /** Whether a key's value stands for a row in the targets, and so must go when that is deleted. */
  default boolean standsForRow() {
    return false;
  }

  /** What the rows that it emits are made of. */
  default MadeRow.Kind makes() {
    return MadeRow.Kind.STEP;
  }

  /**
   * Whether a source's deletes end here, as they would overtake held rows, or are for none below.
   */
  default boolean stopsDeletes() {
    return eventTime() != null;
  }

  /** Whether a replayed row that it has held before is to be processed all the same. */
  default boolean takesRowsAgain() {
    return false;
  }

  /** Gives an emitted row that was kept as JSON, and is being replayed, its types again. */
  default Outcome restore(Row written) {
    return Outcome.KEEP;
  }

  /** A quicker way to the same rows for input that has an end, if there is one. */
  default @Nullable WholeAction bounded() {
    return null;
  }

  /** What becomes of a row that meets no other, or just this one of the second input. */
  default Outcome tryAlone(Row row, @Nullable Row other) {
    return HeapContext.tryAlone(this, row);
  }
}
