package io.refinery.engine.step;

import io.refinery.engine.batch.BatchAction;
import io.refinery.engine.row.Row;

/** An action that can also work on a batch of rows. See {@link RowAction#withBatches}. */
final class BatchedAction implements RowAction {
  private final RowAction rows;
  private final BatchAction batches;

  BatchedAction(RowAction rows, BatchAction batches) {
    this.rows = rows;
    this.batches = batches;
  }

  @Override
  public Outcome apply(Row row) {
    return rows.apply(row);
  }

  @Override
  public RowAction onRows() {
    return rows;
  }

  @Override
  public BatchAction onBatches() {
    return batches;
  }
}
