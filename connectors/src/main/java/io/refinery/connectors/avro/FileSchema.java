package io.refinery.connectors.avro;

import io.refinery.connectors.SchemaNames;
import io.refinery.connectors.file.OutputColumns;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The schema that holds all rows of an Avro or Parquet output, so that none is rounded. */
public final class FileSchema {
  private static final String NAME = "refinery.row";

  private final WriteOptions options;
  private final RowSchema rowSchema;
  private final OutputColumns places;
  private final List<FileColumn> columns = new ArrayList<>();
  private long rows;

  public FileSchema(WriteOptions options, RowSchema rowSchema) {
    this.options = options;
    this.rowSchema = rowSchema;
    places = new OutputColumns(rowSchema);
  }

  /** Makes room for the row, or says why no file has any. */
  public @Nullable Failure add(Row row) {
    int[] positions = places.positionsIn(row.shape());
    if (positions == null) {
      return OutputColumns.NO_PLACE;
    } else if (positions.length > columns.size()) {
      addColumns();
    }
    for (int place = 0; place < positions.length; place++) {
      if (positions[place] != Shape.ABSENT) {
        columns.get(place).add(row, positions[place]);
      }
    }
    rows++;
    return null;
  }

  public Schema schema() {
    addColumns();
    Schema carrying = schema(true);
    return options.format() == Format.PARQUET || readsBack(carrying) ? carrying : schema(false);
  }

  private void addColumns() {
    List<String> names = places.names();
    for (String name : names.subList(columns.size(), names.size())) {
      Column known = rowSchema.find(name);
      columns.add(
          new FileColumn(
              known != null && known.name().equals(name) ? known : new Column(name, Type.ANY)));
    }
  }

  private Schema schema(boolean carries) {
    SchemaPurpose sizing =
        options.format() == Format.PARQUET ? SchemaPurpose.PARQUET_FILE : SchemaPurpose.AVRO_FILE;
    Set<String> paths = new HashSet<>();
    List<FieldDraft> fields = new ArrayList<>();
    for (String name : places.names()) {
      String path = NAME + "." + SchemaNames.claim(name, paths);
      fields.add(columns.get(fields.size()).draft(path, rows, sizing, carries));
    }
    return Schema.createRecord(
        NAME, options.description(), null, false, FieldDraft.build(fields, new HashSet<>()));
  }

  /** It does not where a source's type has the name of another. */
  private static boolean readsBack(Schema schema) {
    try {
      return SchemaDerivation.reparsed(schema).equals(schema);
    } catch (AvroRuntimeException clash) {
      return false;
    }
  }
}
