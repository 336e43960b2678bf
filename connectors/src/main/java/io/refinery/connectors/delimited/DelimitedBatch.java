package io.refinery.connectors.delimited;

import io.refinery.connectors.file.Utf8;
import io.refinery.engine.batch.SourceBatch;
import io.refinery.engine.batch.TextVector;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import java.util.List;

/** A block of lines, with the types that its cells are read as. */
record DelimitedBatch(
    LineBlock lines, RowWidth width, RowSchema rowSchema, List<TypedColumn> columns)
    implements SourceBatch {
  @Override
  public int size() {
    return lines.size();
  }

  @Override
  public Shape shape() {
    return rowSchema.shape();
  }

  @Override
  public boolean isPlain(int row) {
    return lines.isPlain(row);
  }

  @Override
  public ByteSink text() {
    return lines.text();
  }

  @Override
  public TextVector spellings(int field) {
    return lines.column(field);
  }

  @Override
  public TypedColumn column(int field) {
    return columns.get(field);
  }

  @Override
  public Reading read(int row) {
    return DelimitedSource.read(lines.cells(row), width, rowSchema, columns);
  }

  @Override
  public String show(int row) {
    return Utf8.show(lines.cells(row).bytes());
  }
}
