package io.refinery.engine.steps.reference;

import io.refinery.contracts.Limits;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.DatasetRows;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that a join takes from its dataset. */
final class JoinedColumns {
  private final DatasetRows rows;
  private final List<Function<List<@Nullable Object>, @Nullable Object>> readers;
  private final List<Slot> slots;
  private final RowAction vacancy;

  JoinedColumns(Dataset dataset, List<Column> columns, String prefix, Scope scope) {
    rows = dataset.rows();
    readers = columns.stream().map(column -> rows.reader(column.name())).toList();
    List<Column> added =
        columns.stream().map(column -> column.withName(prefix + nameOf(column, dataset))).toList();
    for (Column column : added) {
      if (scope.rowSchema().find(column.name()) != null) {
        throw scope.refusal(
            "dataset",
            "the rows and the dataset both have a column \"" + column.name() + "\"",
            "list the ones to add under columns, or give a prefix");
      }
    }
    vacancy =
        NewColumns.reserve(
            scope,
            added.stream()
                .map(column -> new ColumnName(column.name(), scope.spanOf("dataset")))
                .toList(),
            List.of());
    added.forEach(column -> scope.produce(scope.rowSchema().with(column)));
    slots = added.stream().map(column -> new Slot(column.name())).toList();
  }

  /** A path into the dataset's rows gives its last part. */
  private static String nameOf(Column column, Dataset dataset) {
    ColumnPath path = ColumnPath.parse(column.name());
    RowSchema theirs = dataset.rowSchema();
    return path == null || theirs.find(column.name()) != null || theirs.find(path.column()) == null
        ? column.name()
        : path.lastName();
  }

  /** Makes a row for each match. */
  Outcome add(Row row, int[] matches, boolean keepsUnmatched) {
    if (matches.length == 0 && !keepsUnmatched) {
      return Outcome.DROP;
    } else if (matches.length > Limits.JOIN_MATCHES) {
      return new Outcome.Rejected(
          null, "it matches more rows of the dataset than the limit of " + Limits.JOIN_MATCHES);
    }
    Outcome vacant = vacancy.apply(row);
    if (vacant != Outcome.KEEP) {
      return vacant;
    } else if (matches.length > 1) {
      return new Outcome.Rows(
          IntStream.of(matches).mapToObj(match -> fill(row.copy(), rows.values(match))).toList());
    }
    fill(row, matches.length == 0 ? null : rows.values(matches[0]));
    return Outcome.KEEP;
  }

  /** Sets the columns from a dataset's row, or to null for none. */
  Row fill(Row row, @Nullable List<@Nullable Object> values) {
    for (int i = 0; i < readers.size(); i++) {
      slots.get(i).set(row, values == null ? null : readers.get(i).apply(values));
    }
    return row;
  }
}
