package io.refinery.connectors.table;

import io.refinery.engine.row.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table that exists. */
record Table(TableName name, List<TableColumn> columns, Shape shape) {
  Table(TableName name, List<TableColumn> columns) {
    this(name, columns, Shape.of(columns.stream().map(TableColumn::name).toList()));
  }

  /** The column of this name, matched exactly or else without regard to case. */
  @Nullable TableColumn find(String column) {
    int position = shape.find(column);
    return position == Shape.ABSENT ? null : columns.get(position);
  }
}
