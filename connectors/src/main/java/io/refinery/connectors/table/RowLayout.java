package io.refinery.connectors.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.refinery.contracts.flow.Target.OnNewColumn;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the columns of rows of one shape go in a table. */
final class RowLayout {
  /** A change that is ready to send: values for the columns of its statements, the keys last. */
  record Bound(int index, Statements statements, boolean deletes, List<@Nullable Object> values) {
    List<@Nullable Object> key() {
      return values.subList(values.size() - statements.keys(), values.size());
    }
  }

  /** Rows whose statements are equal can go in one batch. */
  record Statements(String insert, String update, String delete, int keys) {}

  private record Cell(TableColumn column, int position, ColumnCoercion fitting, boolean isKey) {}

  private final List<Cell> cells = new ArrayList<>();
  private final List<Cell> keys = new ArrayList<>();
  private final List<Integer> strangers = new ArrayList<>();
  private final Statements statements;
  private final Statements emptying;
  private final boolean ignoresStrangers;

  /** A column of the schema that a row lacks is null, where the table allows that. */
  RowLayout(Database database, Table table, TableTarget target, RowSchema rowSchema, Shape shape) {
    ignoresStrangers = target.onNewColumn() == OnNewColumn.IGNORE;
    Map<TableColumn, Integer> positions = new HashMap<>();
    for (int position = 0; position < shape.size(); position++) {
      TableColumn column = table.find(shape.name(position));
      if (column == null || shape.find(column.name()) != position) {
        strangers.add(position);
      } else {
        positions.put(column, position);
      }
    }
    rowSchema.names().stream()
        .map(table::find)
        .filter(column -> column != null && column.nullable())
        .forEach(column -> positions.putIfAbsent(column, Shape.ABSENT));
    List<TableColumn> keyColumns =
        target.keys().stream().map(key -> requireNonNull(table.find(key))).toList();
    for (TableColumn column : table.columns()) {
      boolean isKey = keyColumns.contains(column);
      if (isKey || positions.containsKey(column)) {
        int position = positions.getOrDefault(column, Shape.ABSENT);
        (isKey ? keys : cells).add(new Cell(column, position, new ColumnCoercion(column), isKey));
      }
    }
    statements = statements(database, database.quote(table.name()));
    // Not TRUNCATE, which commits on MariaDB.
    emptying = new Statements("", "", "DELETE FROM " + database.quote(table.name()), 0);
    cells.addAll(keys);
  }

  private Statements statements(Database database, String table) {
    List<String> others = cells.stream().map(cell -> database.quote(cell.column.name())).toList();
    List<String> sought = keys.stream().map(cell -> database.quote(cell.column.name())).toList();
    String where =
        sought.stream().map(key -> key + " = ?").collect(joining(" AND ", " WHERE ", ""));
    Stream<String> assignments =
        others.isEmpty()
            ? sought.stream().map(key -> key + " = " + key)
            : others.stream().map(column -> column + " = ?");
    return new Statements(
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                table,
                Stream.concat(others.stream(), sought.stream()).collect(joining(", ")),
                String.join(", ", Collections.nCopies(others.size() + sought.size(), "?"))),
        "UPDATE " + table + " SET " + assignments.collect(joining(", ")) + where,
        "DELETE FROM " + table + where,
        sought.size());
  }

  /** Whether the rows have columns that the table lacks. */
  boolean hasStrangers() {
    return !strangers.isEmpty();
  }

  /** The change as a {@link Bound}, or a {@link Reject}. */
  Object bind(int index, RowChange change) {
    if (change.empties()) {
      return new Bound(index, emptying, true, List.of());
    }
    Row row = change.row();
    List<Cell> used = change.deletes() ? keys : cells;
    for (int position : change.deletes() || ignoresStrangers ? List.<Integer>of() : strangers) {
      if (row.get(position) != null) {
        return new Reject(
            Reject.TARGET, row.shape().name(position), "the table has no such column");
      }
    }
    if (used.isEmpty()) {
      return new Reject(
          Reject.TARGET,
          null,
          change.deletes()
              ? "a row is deleted by its key, and the target has no keys"
              : "the row has none of the table's columns");
    }
    List<@Nullable Object> values = new ArrayList<>(used.size());
    for (Cell cell : used) {
      Object value = cell.position == Shape.ABSENT ? null : cell.fitting.of(row, cell.position);
      // MariaDB would put a number or the time in place of some nulls.
      if (value == null && (cell.isKey || !cell.column.nullable())) {
        value =
            new Failure(cell.isKey ? "a key cannot be null" : "the table does not allow null here");
      }
      if (value instanceof Failure failure) {
        return new Reject(Reject.TARGET, cell.column.name(), failure.reason());
      }
      values.add(value);
    }
    return new Bound(index, statements, change.deletes(), values);
  }
}
