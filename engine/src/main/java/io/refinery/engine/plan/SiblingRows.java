package io.refinery.engine.plan;

import io.refinery.engine.row.Row;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** The endings of rows made of one. A row that is filtered must not delete what another writes. */
final class SiblingRows implements RowListener {
  private final Deletes deletes;
  private final RowListener listener;
  private final Set<Deletion> wanted = new LinkedHashSet<>();
  private final Set<Deletion> spared = new HashSet<>();

  SiblingRows(Deletes deletes, RowListener listener) {
    this.deletes = deletes;
    this.listener = listener;
  }

  /** The row goes on by itself from this stage, and deletes its own key if it is filtered later. */
  void leaves(Row row, Stage stage) {
    spared.addAll(deletes.spared(row, stage.index(), target -> true));
  }

  void finish(Row parent) {
    wanted.removeAll(spared);
    if (!wanted.isEmpty()) {
      listener.deleted(parent, List.copyOf(wanted));
    }
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    IntPredicate reached = target -> deliveries.stream().anyMatch(to -> to.target() == target);
    spared.addAll(deletes.spared(row, Integer.MAX_VALUE, reached));
    listener.refined(row, deliveries);
  }

  @Override
  public void deleted(Row row, List<Deletion> deletions) {
    wanted.addAll(deletions);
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
}
