package io.refinery.service.stream.task;

import org.jspecify.annotations.Nullable;

/** One row's use of a keyed step's state. Nothing changes until it is kept. */
interface StateVisit {
  /** What a replay of the row knows the visit by. */
  byte[] key();

  /** The state as it was before this visit. */
  byte @Nullable [] found();

  void keep();
}
