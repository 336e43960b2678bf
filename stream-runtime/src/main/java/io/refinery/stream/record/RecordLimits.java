package io.refinery.stream.record;

import io.refinery.contracts.Limits;
import io.refinery.contracts.Topics;

/**
 * The sizes that a flow can carry, which are less on a cluster that grants its own topics less.
 *
 * @param internal the largest record that those topics take
 */
public record RecordLimits(int internal) {
  public static final RecordLimits FULL = new RecordLimits(Topics.INTERNAL_RECORD_BYTES);

  private static final int ROOM_FOR_NOTES = FULL.internal - Limits.TOPIC_RECORD_BYTES;

  /** The largest source record, or entry of state, that leaves room for what is noted beside it. */
  public int record() {
    return Math.max(internal - ROOM_FOR_NOTES, internal / 2);
  }
}
