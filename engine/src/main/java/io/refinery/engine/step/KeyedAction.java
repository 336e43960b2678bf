package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import java.time.Duration;
import java.time.Instant;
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

  /** How long a key's state matters after it was last put, or null for always. */
  @Nullable Duration retention();
}
