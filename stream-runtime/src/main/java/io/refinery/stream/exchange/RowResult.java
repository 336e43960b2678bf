package io.refinery.stream.exchange;

import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.engine.plan.Reject;
import io.refinery.stream.record.OutputRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has become of a row so far. */
public sealed interface RowResult {
  RowResult FILTERED = new Filtered(null);

  /**
   * No row's: the key that a {@link Waiting#release} went to has been forgotten. No id is empty.
   */
  RowResult RELEASED = new Filtered("");

  /** The row lives on in an operator, and so is out with nothing to write. */
  RowResult COUNTED = new Refined(List.of());

  record Refined(List<OutputRecord> outputs) implements RowResult {}

  /** The step is null where none dropped the row, as when no target wants it. */
  record Filtered(@Nullable String step) implements RowResult {}

  /** The value is the text of the reject's column, as the step saw it. */
  record Rejected(Reject reject, @Nullable String value) implements RowResult {
    public Rejected(Reject reject) {
      this(reject, null);
    }

    public StoredReason stored() {
      return new StoredReason(reject.step(), reject.column(), reject.reason(), value);
    }
  }

  /**
   * The row stands at a keyed stage.
   *
   * @param hasInput false for a row that a step made from nothing
   * @param alone whether its record has made no other row so far, but for filtered ones
   * @param mark the row's time, if it has one and the stage goes by time
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every row.
  record Waiting(
      int stage,
      int input,
      byte[] key,
      CarriedRow row,
      boolean hasInput,
      boolean alone,
      @Nullable StoredMark mark)
      implements RowResult {
    /** In place of a row, which travels as one would and has the step forget the key. */
    public static Waiting release(int stage, byte[] key) {
      return new Waiting(stage, 0, key, CarriedRow.NONE, false, false, null);
    }

    public boolean isRelease() {
      return row.isNone();
    }

    public Waiting with(StoredMark other) {
      return new Waiting(stage, input, key, row, hasInput, alone, other);
    }

    public Waiting amongOthers() {
      return new Waiting(stage, input, key, row, hasInput, false, mark);
    }
  }

  static RowResult rejected(String step, String reason) {
    return new Rejected(new Reject(step, null, reason));
  }
}
