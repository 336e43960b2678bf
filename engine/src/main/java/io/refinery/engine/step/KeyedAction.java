package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works on rows with what it remembers of earlier rows that had the same key. */
public non-sealed interface KeyedAction extends Action {
  /** The row's key, or null for a row that passes as it is and needs no state. */
  byte @Nullable [] key(Row row);

  /** Sees the rows of one key in their order. */
  Outcome apply(Row row, KeyState state);

  /** The row's time as {@link #retention} counts it, or null if it has none. */
  default @Nullable Instant time(Row row) {
    return row.origin().time();
  }

  /** What the state means. An edit that leaves this and the step's id alone keeps the state. */
  String fingerprint();

  /** The aggregate calls that the state holds. An edit of some leaves the others their state. */
  default List<String> figures() {
    return List.of();
  }

  /** Whether a key's state stands for a row in the targets, and so must go when that is deleted. */
  default boolean standsForRow() {
    return false;
  }

  /** Whether the key is made of all columns, and not just of some that the step names. */
  default boolean readsWholeRow() {
    return false;
  }

  /** How long a key's state matters after it was last put, or null for always. */
  @Nullable Duration retention();
}
