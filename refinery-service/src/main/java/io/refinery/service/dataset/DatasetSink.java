package io.refinery.service.dataset;

import io.refinery.connectors.RowSink;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a flow's rows as one part of a dataset. It is the controller that makes them visible. */
final class DatasetSink implements RowSink {
  private final Path file;
  private final PartFile.Writer writer;
  private final boolean takesNewColumns;
  private final boolean replacesRows;
  private final List<Conversion> conversions = new ArrayList<>();
  private final PerShape<int[]> places = new PerShape<>(this::place);
  private RowSchema rowSchema;
  private long rows;
  private boolean closed;

  /** Rows of an open schema may bring more columns. */
  DatasetSink(Path file, RowSchema columns, boolean replacesRows) {
    this.replacesRows = replacesRows;
    this.file = file;
    takesNewColumns = !columns.isClosed();
    rowSchema = new RowSchema(columns.columns(), RowSchema.Extent.COMPLETE);
    columns.columns().forEach(column -> conversions.add(Conversion.to(column.type())));
    try {
      writer = new PartFile.Writer(file);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private int[] place(Shape shape) {
    Set<Integer> taken = new HashSet<>();
    int[] columns = new int[shape.size()];
    for (int position = 0; position < columns.length; position++) {
      String name = shape.name(position);
      if (takesNewColumns && rowSchema.find(name) == null && conversions.size() < Limits.COLUMNS) {
        rowSchema = rowSchema.with(new Column(name, Type.ANY));
        conversions.add(Conversion.to(Type.ANY));
      }
      int column = rowSchema.shape().find(name);
      columns[position] = taken.add(column) ? column : Shape.ABSENT;
    }
    return columns;
  }

  @Override
  public @Nullable Failure write(Row row) {
    int[] columns = places.of(row.shape());
    @Nullable Object[] values = new Object[columns.length];
    for (int position = 0; position < columns.length; position++) {
      values[position] =
          columns[position] == Shape.ABSENT
              ? new Failure("the dataset has no such column")
              : DatasetIngest.convert(row, position, conversions.get(columns[position]));
      if (values[position] instanceof Failure failure) {
        return new Failure(Values.quote(row.shape().name(position)) + ": " + failure.reason());
      }
    }
    for (int position = 0; position < columns.length; position++) {
      Object value = values[position];
      writer.cell(columns[position], value, DatasetIngest.spelling(row, position, value));
    }
    try {
      Fields source = row.fields();
      writer.endRow(source != null && source.isText());
    } catch (IOException e) {
      throw failure(e);
    }
    rows++;
    return null;
  }

  DatasetCopy written() {
    return new DatasetCopy(rowSchema.columns(), List.of(file.toString()), rows);
  }

  @Override
  public boolean replacesRows() {
    return replacesRows;
  }

  @Override
  public void finish() {
    if (rowSchema.columns().isEmpty()) {
      throw new DataFailure("the flow gave no columns; a dataset needs at least one");
    }
    close();
  }

  @Override
  public void commit() {}

  @Override
  public void close() {
    try {
      if (!closed) {
        closed = true;
        writer.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static DataFailure failure(IOException cause) {
    return new DataFailure("the rows for a dataset could not be written", cause);
  }
}
