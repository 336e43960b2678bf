package io.refinery.engine.plan;

import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Row;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The endings of the rows that are made or copied of one. A row that is filtered must not delete
 * what another writes.
 */
final class SiblingRows extends ForwardingListener {
  private final DeleteRouter deleteRouter;
  private final Map<HiddenColumns, Set<Deletion>> wanted = new LinkedHashMap<>();
  private final Set<Deletion> spared = new HashSet<>();

  SiblingRows(DeleteRouter deleteRouter, RowListener listener) {
    super(listener);
    this.deleteRouter = deleteRouter;
  }

  /** The row goes on by itself from this stage, and deletes its own key if it is filtered later. */
  void leaves(Row row, Stage stage) {
    spared.addAll(deleteRouter.sparedAt(row, stage));
  }

  void finish(Row parent) {
    wanted.forEach(
        (hidden, deletions) -> {
          deletions.removeAll(spared);
          if (!deletions.isEmpty()) {
            listener.deleted(parent, List.copyOf(deletions), hidden);
          }
        });
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    spared.addAll(deleteRouter.sparedIn(row, deliveries));
    listener.refined(row, deliveries);
  }

  @Override
  public void deleted(Row row, List<Deletion> deletions, HiddenColumns hidden) {
    wanted.computeIfAbsent(hidden, first -> new LinkedHashSet<>()).addAll(deletions);
  }
}
