package io.refinery.service.stream.task;

import io.refinery.engine.plan.Reject;
import java.util.List;

/** What has become of a row so far. */
sealed interface Fate {
  Fate FILTERED = new Filtered();

  record Refined(List<Outgoing> outputs) implements Fate {}

  record Filtered() implements Fate {}

  record Rejected(Reject reject) implements Fate {}

  /**
   * The row stands at a keyed stage.
   *
   * @param changes what {@link RowCodec} needs, beside the source record, to make the row again
   * @param hasInput false for a row that a step made from nothing
   * @param alone whether its record has made no other row so far
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every row.
  record Waiting(int stage, byte[] key, byte[] changes, boolean hasInput, boolean alone)
      implements Fate {}

  static Fate rejected(String step, String reason) {
    return new Rejected(new Reject(step, null, reason));
  }
}
