package io.refinery.engine.plan;

import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hears where each row ends up: one call for a row, or one for each row that a step or a fork made
 * of it. The row's origin leads back to the source record.
 */
public interface RowListener {
  /** The row passed every step and goes to these targets, of which there is at least one. */
  void refined(Row row, List<Delivery> deliveries);

  /**
   * These rows must leave their targets. That is all that becomes of a delete; a row that has
   * changed its key, or stopped passing, has its own ending too.
   */
  default void deleted(Row row, List<Deletion> deletions) {}

  /** The same, for those who write the record's key: with what is hidden on the way there. */
  default void deleted(Row row, List<Deletion> deletions, HiddenColumns hidden) {
    deleted(row, deletions);
  }

  /**
   * The source's table was emptied, and so must these targets be, of which there is at least one.
   */
  default void truncated(Row row, List<Integer> targets) {
    filtered(row);
  }

  /** A step filtered the row out, or no target wanted it. */
  void filtered(Row row);

  /** The same, for those who count by step. */
  default void filteredAt(Row row, Stage stage) {
    filtered(row);
  }

  void rejected(Row row, Reject reject);

  /** A step with {@code on_error: fail} could not handle the row, so the flow must stop. */
  void failed(Row row, Reject reject);

  /** Where to count the rows that cross each edge, by its index. Null if nobody asks. */
  default long @Nullable [] edgeCounts() {
    return null;
  }

  /** Who follows rows from stage to stage. Null if nobody does. */
  default @Nullable StageWatcher watcher() {
    return null;
  }

  /** The branches to which a record that runs again is held. Null for all. */
  default @Nullable Repeat repeat() {
    return null;
  }

  /** The same, for a listener that hears of many records. */
  default @Nullable Repeat repeat(Row row) {
    return repeat();
  }
}
