package io.refinery.connectors.table;

import io.refinery.connectors.RowSource;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A source whose columns have their types from a table's definition. */
public interface TypedTable extends RowSource {
  @Override
  default List<TypedColumn> columns() {
    return rowSchema().columns().stream()
        .map(column -> new TypedColumn(column, null, Set.of(), 0, Map.of()))
        .toList();
  }

  @Override
  default String asItCame(Fields record) {
    return Json.write(new Row(record, new Origin.Numbered(1)).toObject());
  }

  /** Only its cursors hold anything. */
  @Override
  default void close() {}
}
