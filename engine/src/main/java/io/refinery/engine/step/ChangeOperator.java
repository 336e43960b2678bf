package io.refinery.engine.step;

import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operator that must hear of every change event once, also of one that deletes its row or that a
 * filter stops. The plan keeps back the rows that the steps above make of an event, and hands the
 * operator what it says of them all.
 */
public interface ChangeOperator extends Operator {
  /**
   * The rows that stand for one event, or its reject.
   *
   * @param record as its source gave it
   * @param event null for a tombstone
   * @param reached the event's rows that have come as far as this operator
   * @param wasRejected whether the record may come again, in a replay
   */
  Outcome ofEvent(Row record, @Nullable ChangeEvent event, List<Row> reached, boolean wasRejected);

  @Override
  default boolean stopsDeletes() {
    return true;
  }
}
