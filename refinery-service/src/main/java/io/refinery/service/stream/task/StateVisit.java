package io.refinery.service.stream.task;

import io.refinery.service.stream.ledger.Trail;

/** One row's use of a keyed step's state. Nothing changes until it is kept. */
interface StateVisit {
  /** The trail with what a replay of the row must know of this visit. */
  Trail addedTo(Trail trail);

  void keep();
}
