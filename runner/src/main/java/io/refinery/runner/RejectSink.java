package io.refinery.runner;

import io.refinery.engine.plan.Reject;

/** Takes the records that a run rejects. */
@FunctionalInterface
public interface RejectSink {
  /** In place of the number, for a row that an aggregate made of many. */
  long NO_ROW = 0;

  /** Takes the record of this row, counted from 1, as it came and written as one JSON value. */
  void add(long row, Reject reject, String record);
}
