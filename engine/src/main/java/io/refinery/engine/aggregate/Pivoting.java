package io.refinery.engine.aggregate;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pivot during one run. Each cell is a group of its own, and a row's cells are sorted together.
 */
public final class Pivoting implements WholeAction.Gathering {
  private final Grouping grouping;
  private final Summary summary;
  private final PivotColumns columns;
  private final WholeAction.Onward onward;
  private final Tally tally;
  private final Sorter finished;
  private final ByteSink cells = new ByteSink(256);
  private Tally.@Nullable Group first;
  private long rows;

  public Pivoting(
      Grouping grouping,
      Summary summary,
      PivotColumns columns,
      Workspace workspace,
      WholeAction.Onward onward) {
    this.grouping = grouping;
    this.summary = summary;
    this.columns = columns;
    this.onward = onward;
    tally = new Tally(summary.measures(), workspace);
    finished = workspace.sorter();
  }

  @Override
  public void add(Row row) {
    List<@Nullable Object> arguments = new ArrayList<>();
    Outcome outcome = columns.takes(row) ? summary.read(row, arguments) : Outcome.DROP;
    if (outcome != Outcome.KEEP) {
      onward.pass(row, outcome);
      return;
    }
    int column = columns.positionFor(row);
    ByteSink key =
        new ByteSink(40).putBlock(grouping.key(row)).put(column >> Byte.SIZE).put(column);
    tally.add(key.toArray(), rows++, () -> grouping.label(row), arguments);
    onward.aggregated(row);
  }

  @Override
  public void finish() {
    tally.finish(this::addCell);
    endRow();
    Shape shape = grouping.rowSchema().shape().with(columns.names());
    long made = 0;
    for (Cursor cursor = finished.read(); cursor.hasEntry(); cursor.advance()) {
      ByteSource stored = new ByteSource(cursor.value());
      pass(grouping.row(stored.block(), ++made), stored, shape);
    }
    finished.close();
  }

  private void addCell(Tally.Group cell) {
    ByteSource key = new ByteSource(cell.key().array());
    byte[] rowKey = key.block();
    if (first != null && !Arrays.equals(rowKey, new ByteSource(first.key().array()).block())) {
      endRow();
    }
    if (first == null || cell.place() < first.place()) {
      first = cell;
    }
    Results.write(cell.results(), cells.putNumber(key.next() << Byte.SIZE | key.next()));
  }

  private void endRow() {
    if (first != null) {
      ByteSink row = new ByteSink(cells.size() + 64).putBlock(first.label().array());
      finished.add(OrderKey.of(first.place()), row.put(cells.array(), 0, cells.size()).toArray());
    }
    first = null;
    cells.clear();
  }

  private void pass(Row group, ByteSource stored, Shape shape) {
    Row row = group.copy();
    row.reshape(shape);
    Outcome outcome = Outcome.KEEP;
    while (stored.hasMore()) {
      int position = group.shape().size() + stored.count();
      List<@Nullable Object> value = new ArrayList<>();
      if (summary.evaluate(group, Results.read(stored), value)
          instanceof Outcome.Rejected rejected) {
        outcome = new Outcome.Rejected(shape.name(position), rejected.reason());
      }
      row.set(position, value.get(0));
    }
    onward.pass(grouping.named(row), outcome);
  }
}
