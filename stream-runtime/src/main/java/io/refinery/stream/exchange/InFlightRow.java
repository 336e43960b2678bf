package io.refinery.stream.exchange;

import io.refinery.engine.plan.Reject;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.RecordLimits;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;

/**
 * One row on its way, with the record that it came from and the version that it runs under.
 *
 * @param lastRow whether no row of the same record follows it
 */
public record InFlightRow(SourceRecord source, int version, boolean lastRow, RowResult result) {
  private static final int NOTES_BYTES = 64 * 1024;

  /** Itself, or a reject in its place if the shuffle and the store could not take it. */
  public InFlightRow fitForTravel(RecordLimits limits) {
    int limit = limits.internal() - NOTES_BYTES;
    long size = result instanceof RowResult.Waiting ? 0 : source.replayContext().size();
    if (result instanceof RowResult.Waiting waiting) {
      size = TopicConstraints.sizeOf(source.key(), source.value(), source.headers());
      size += waiting.key().length;
      if (waiting.row().isWithin(limit - size)) {
        return this;
      }
      size += waiting.row().changes().length;
    } else if (result instanceof RowResult.Refined refined) {
      for (OutputRecord output : refined.outputs()) {
        size += TopicConstraints.sizeOf(output.key(), output.value(), output.headers());
        size += output.topic().length();
      }
    }
    if (size <= limit) {
      return this;
    }
    String reason =
        "the row would take %d bytes on its way through a keyed step, and the limit is %d"
            .formatted(size, limit);
    return new InFlightRow(source, version, lastRow, RowResult.rejected(Reject.TARGET, reason));
  }
}
