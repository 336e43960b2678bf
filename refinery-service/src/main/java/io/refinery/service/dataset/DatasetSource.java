package io.refinery.service.dataset;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A dataset's rows as the source of a flow. */
final class DatasetSource implements RowSource {
  private final String name;
  private final DatasetCopy copy;
  private final RowSchema rowSchema;

  DatasetSource(String name, DatasetCopy copy) {
    this.name = name;
    this.copy = copy;
    rowSchema = copy.rowSchema();
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<TypedColumn> columns() {
    return rowSchema.columns().stream()
        .map(column -> new TypedColumn(column, null, Set.of(), copy.rows(), Map.of()))
        .toList();
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public RowCursor open() {
    return new Cursor();
  }

  void forEach(Consumer<Row> action) {
    try (RowCursor cursor = open()) {
      long row = 0;
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        action.accept(new Row((Fields) reading, new Origin.Numbered(++row)));
      }
    }
  }

  @Override
  public FieldsReader reader() {
    return PartFile.reader(rowSchema)::apply;
  }

  @Override
  public String asItCame(Fields record) {
    return Json.write(new Row(record, new Origin.Numbered(0)).toObject());
  }

  @Override
  public void close() {}

  private final class Cursor implements RowCursor {
    private final Iterator<String> files = copy.files().iterator();
    private final FieldsReader reader = reader();
    private PartFile.@Nullable Records part;

    @Override
    public @Nullable Reading next() {
      try {
        byte[] record = part == null ? null : part.next();
        while (record == null && files.hasNext()) {
          close();
          part = new PartFile.Records(Path.of(files.next()));
          record = part.next();
        }
        if (record == null) {
          close();
          return null;
        }
        return reader.read(record);
      } catch (IOException e) {
        throw failure(e);
      }
    }

    @Override
    public String text() {
      throw new IllegalStateException("a dataset has no unreadable rows");
    }

    @Override
    public void close() {
      try {
        if (part != null) {
          part.close();
          part = null;
        }
      } catch (IOException e) {
        throw failure(e);
      }
    }

    private DataFailure failure(IOException cause) {
      return new DataFailure("the dataset " + name + " could not be read", cause);
    }
  }
}
