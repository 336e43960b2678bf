package io.refinery.service.stream.task;

import io.refinery.engine.plan.Reject;
import io.refinery.service.stream.ledger.SourceRecord;
import io.refinery.service.stream.topic.Admission;
import io.refinery.service.stream.topic.FlowTopics;

/**
 * One row on its way, with the record that it came from and the version that it runs under.
 *
 * @param lastRow whether no row of the same record follows it
 */
record Parcel(SourceRecord source, int version, boolean lastRow, Fate fate) {
  private static final int NOTES_BYTES = 64 * 1024;

  /** Itself, or a reject in its place if the shuffle and the store could not take it. */
  Parcel fitForTravel() {
    long size = source.trail().size();
    if (fate instanceof Fate.Waiting waiting) {
      size = Admission.sizeOf(source.key(), source.value(), source.headers());
      size += waiting.key().length + waiting.changes().length;
    } else if (fate instanceof Fate.Refined refined) {
      for (Outgoing output : refined.outputs()) {
        size += Admission.sizeOf(output.key(), output.value(), output.headers());
        size += output.topic().length();
      }
    }
    long limit = FlowTopics.RECORD_BYTES - NOTES_BYTES;
    if (size <= limit) {
      return this;
    }
    String reason =
        "the row would take %d bytes on its way through a keyed step, and the limit is %d"
            .formatted(size, limit);
    return new Parcel(source, version, lastRow, Fate.rejected(Reject.TARGET, reason));
  }
}
