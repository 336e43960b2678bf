package io.refinery.engine.aggregate;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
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

/** Passes the rows on in their order, each with its group's values as constants. */
final class GroupConstants implements Aggregation.Outlet {
  private final Grouping grouping;
  private final Summary summary;
  private final String name;
  private final Workspace workspace;
  private final WholeAction.Onward onward;
  private final Sorter rows;

  GroupConstants(
      Grouping grouping,
      Summary summary,
      String name,
      Workspace workspace,
      WholeAction.Onward onward) {
    this.grouping = grouping;
    this.summary = summary;
    this.name = name;
    this.workspace = workspace;
    this.onward = onward;
    rows = workspace.sorter();
  }

  @Override
  public byte[] take(Row row, long place) {
    byte[] parked = workspace.park(row);
    return new ByteSink(parked.length + 8).putNumber(place).put(parked).toArray();
  }

  @Override
  public void group(Tally.Group group) {
    List<@Nullable Object> values = new ArrayList<>();
    Outcome outcome =
        summary.evaluate(grouping.row(group.label().array(), 1), group.results(), values);
    byte[] encoded = Results.write(values, new ByteSink(32)).toArray();
    while (group.members().hasNext()) {
      ByteSource member = new ByteSource(group.members().next());
      byte[] place = OrderKey.of(member.number());
      byte[] parked = member.rest();
      if (outcome == Outcome.KEEP) {
        rows.add(
            place, new ByteSink(encoded.length + parked.length).put(encoded).put(parked).toArray());
      } else {
        onward.pass(workspace.restore(parked), outcome);
      }
    }
  }

  @Override
  public void finish() {
    for (Cursor cursor = rows.read(); cursor.hasEntry(); cursor.advance()) {
      ByteSource stored = new ByteSource(cursor.value());
      List<@Nullable Object> values = Results.read(stored);
      Row row = workspace.restore(stored.rest());
      onward.pass(summary.inform(row, name, values), Outcome.KEEP);
    }
    rows.close();
  }
}
