package io.refinery.engine.plan;

import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes every ending on. A subclass steps in at some. */
abstract class ForwardingListener implements RowListener {
  final RowListener listener;

  ForwardingListener(RowListener listener) {
    this.listener = listener;
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    listener.refined(row, deliveries);
  }

  @Override
  public void deleted(Row row, List<Deletion> deletions, HiddenColumns hidden) {
    listener.deleted(row, deletions, hidden);
  }

  @Override
  public void filtered(Row row) {
    listener.filtered(row);
  }

  @Override
  public void filteredAt(Row row, Stage stage) {
    listener.filteredAt(row, stage);
  }

  @Override
  public void rejected(Row row, Reject reject) {
    listener.rejected(row, reject);
  }

  @Override
  public void failed(Row row, Reject reject) {
    listener.failed(row, reject);
  }

  @Override
  public long @Nullable [] edgeCounts() {
    return listener.edgeCounts();
  }

  @Override
  public @Nullable StageWatcher watcher() {
    return listener.watcher();
  }

  @Override
  public @Nullable Repeat repeat(Row row) {
    return listener.repeat(row);
  }
}
