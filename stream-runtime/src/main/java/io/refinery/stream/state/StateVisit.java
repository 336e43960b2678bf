package io.refinery.stream.state;

import io.refinery.stream.record.ReplayContext;

/** One row's use of a keyed step's state. Nothing changes until it is kept. */
public interface StateVisit {
  /** The trail with what a replay of the row must know of this visit. */
  ReplayContext addedTo(ReplayContext replayContext);

  void keep();
}
