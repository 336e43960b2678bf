package io.refinery.service.stream.task;

import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.engine.plan.Reject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has become of a row so far. */
sealed interface Fate {
  Fate FILTERED = new Filtered(null);

  /**
   * No row's: the key that a {@link Waiting#release} went to has been forgotten. No id is empty.
   */
  Fate RELEASED = new Filtered("");

  /** The row went into its windows, and so is out with nothing to write. */
  Fate COUNTED = new Refined(List.of());

  record Refined(List<Outgoing> outputs) implements Fate {}

  /** The step is null where none dropped the row, as when no target wants it. */
  record Filtered(@Nullable String step) implements Fate {}

  /** The value is the text of the reject's column, as the step saw it. */
  record Rejected(Reject reject, @Nullable String value) implements Fate {
    Rejected(Reject reject) {
      this(reject, null);
    }

    StoredReason stored() {
      return new StoredReason(reject.step(), reject.column(), reject.reason(), value);
    }
  }

  /**
   * The row stands at a keyed stage.
   *
   * @param changes what {@link RowCodec} needs, beside the source record, to make the row again
   * @param hasInput false for a row that a step made from nothing
   * @param alone whether its record has made no other row so far
   * @param mark the row's time, if it has one and the stage has windows
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every row.
  record Waiting(
      int stage,
      byte[] key,
      byte[] changes,
      boolean hasInput,
      boolean alone,
      @Nullable StoredMark mark)
      implements Fate {
    /** In place of a row, which travels as one would and has the step forget the key. */
    static Waiting release(int stage, byte[] key) {
      return new Waiting(stage, key, new byte[0], false, false, null);
    }

    boolean isRelease() {
      return changes.length == 0;
    }

    Waiting with(StoredMark other) {
      return new Waiting(stage, key, changes, hasInput, alone, other);
    }

    Waiting amongOthers() {
      return new Waiting(stage, key, changes, hasInput, false, mark);
    }
  }

  static Fate rejected(String step, String reason) {
    return new Rejected(new Reject(step, null, reason));
  }
}
