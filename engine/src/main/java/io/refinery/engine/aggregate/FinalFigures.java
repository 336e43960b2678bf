package io.refinery.engine.aggregate;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;

/** An aggregate of change events that have an end: that of the rows which are left by then. */
final class FinalFigures implements WholeAction.Gathering {
  private final WholeAction.Onward onward;
  private final Sorter changes;
  private final Tally tally;
  private final GroupRows groups;
  private long places;

  FinalFigures(Grouping grouping, Summary summary, Workspace workspace, WholeAction.Onward onward) {
    this.onward = onward;
    changes = workspace.sorter();
    tally = new Tally(summary.measures(), workspace);
    groups = new GroupRows(grouping, summary, workspace, onward);
  }

  @Override
  public void add(Row row) {
    GroupChange change = GroupChange.of(row);
    change.out().forEach(each -> note(each, -1));
    change.in().forEach(each -> note(each, 1));
    onward.aggregated(row);
  }

  @Override
  public void finish() {
    for (Cursor cursor = changes.read(); cursor.hasEntry(); ) {
      byte[] alike = cursor.key();
      long place = new ByteSource(cursor.value()).number();
      long left = 0;
      for (; cursor.keyStartsWith(alike); cursor.advance()) {
        ByteSource change = new ByteSource(cursor.value());
        change.number();
        left += change.number();
      }
      Contribution row = Contribution.read(new ByteSource(alike));
      for (; left > 0; left--) {
        tally.add(row.group().array(), place, row::label, row.arguments());
      }
    }
    changes.close();
    tally.finish(groups::group);
    groups.finish();
  }

  private void note(Contribution row, int sign) {
    changes.add(
        row.write(new ByteSink(96)).toArray(),
        new ByteSink(12).putNumber(places++).putNumber(sign).toArray());
  }
}
