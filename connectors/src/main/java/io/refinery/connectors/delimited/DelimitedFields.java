package io.refinery.connectors.delimited;

import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ScalarSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of delimited text, whose cells are read as their columns' types when they are asked for.
 */
record DelimitedFields(Cells cells, Shape shape, List<TypedColumn> columns) implements Fields {
  @Override
  public @Nullable Object value(int field) {
    String text = cells.text(field);
    return text == null ? null : columns.get(field).read(text);
  }

  @Override
  public @Nullable String spelling(int field) {
    return cells.text(field);
  }

  @Override
  public boolean readInto(int field, ScalarSink sink) {
    return cells.readInto(field, columns.get(field), sink);
  }

  @Override
  public boolean isText() {
    return true;
  }

  @Override
  public byte[] bytes() {
    return cells.bytes();
  }
}
