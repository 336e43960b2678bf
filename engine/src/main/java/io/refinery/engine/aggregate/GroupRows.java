package io.refinery.engine.aggregate;

import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a row of each group, in order of first appearance. */
final class GroupRows implements Aggregation.Outlet {
  private final Grouping grouping;
  private final Summary summary;
  private final WholeAction.Onward onward;
  private final Sorter groups;
  private final Shape shape;
  private long made;

  GroupRows(Grouping grouping, Summary summary, Workspace workspace, WholeAction.Onward onward) {
    this.grouping = grouping;
    this.summary = summary;
    this.onward = onward;
    groups = workspace.sorter();
    shape =
        grouping.rowSchema().shape().with(summary.columns().stream().map(Column::name).toList());
  }

  @Override
  public byte[] take(Row row, long place) {
    onward.aggregated(row);
    return Regrouping.NOTHING;
  }

  /** Windows that share their first row come by key, and so by their start. */
  @Override
  public void group(Tally.Group group) {
    ByteSink value = new ByteSink(64).putBlock(group.label().array());
    groups.add(OrderKey.of(group.place()), Results.write(group.results(), value).toArray());
  }

  @Override
  public void finish() {
    for (Cursor cursor = groups.read(); cursor.hasEntry(); cursor.advance()) {
      ByteSource value = new ByteSource(cursor.value());
      pass(grouping.row(value.block(), ++made), Results.read(value));
    }
    groups.close();
    if (made == 0 && grouping.rowSchema().columns().isEmpty()) {
      pass(
          Row.of(Shape.EMPTY, List.of(), new Origin.Made(1)),
          new Accumulators(summary.measures()).results());
    }
  }

  private void pass(Row group, List<@Nullable Object> results) {
    List<@Nullable Object> values = new ArrayList<>(group.toObject().values());
    Outcome outcome = summary.evaluate(group, results, values);
    onward.pass(grouping.named(Row.of(shape, values, group.origin())), outcome);
  }
}
