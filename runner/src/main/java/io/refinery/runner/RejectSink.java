package io.refinery.runner;

import io.refinery.engine.plan.Branch;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Json;

/** Takes the records that a run rejects. */
@FunctionalInterface
public interface RejectSink {
  /** In place of the number, for a row that an aggregate made of many. */
  long NO_ROW = 0;

  RejectSink NONE = rejected -> {};

  /**
   * One reject of a record.
   *
   * @param source the place of its source in the flow
   * @param row its number there, from 1
   * @param record as it came, written as one JSON value
   */
  record Rejected(int source, long row, Branch branch, Reject reject, String record) {
    static Rejected of(Row row, Reject reject, Plan plan, RunSources sources) {
      Origin origin = row.origin();
      return new Rejected(
          origin.source(),
          origin.isRecord() ? origin.row() : NO_ROW,
          plan.branchOf(row),
          reject,
          sources.asItCame(row));
    }

    static Rejected unreadable(int source, long row, Reading.Unreadable fault, String text) {
      return new Rejected(
          source,
          row,
          Branch.WHOLE,
          new Reject(Reject.SOURCE, null, fault.reason()),
          Json.write(text));
    }
  }

  void add(Rejected rejected);
}
