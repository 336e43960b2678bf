package io.refinery.connectors.avro;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.SchemaNames;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.SpooledRows;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file whose schema comes first, but follows from all its rows, so that none is rounded or
 * rejected. They wait on disk until the last has been seen.
 */
public final class DerivingSink implements RowSink {
  private static final String NAME = "refinery.row";

  private final OutputFile file;
  private final WriteOptions options;
  private final RowSchema rowSchema;
  private final Function<Schema, RowSink> sinks;
  private final SpooledRows held;
  private final List<FileColumn> columns = new ArrayList<>();
  private long rows;

  /** {@code sinks} gives a sink for the same file once the schema is known. */
  public DerivingSink(
      OutputFile file, WriteOptions options, RowSchema rowSchema, Function<Schema, RowSink> sinks) {
    this.file = file;
    this.options = options;
    this.rowSchema = rowSchema;
    this.sinks = sinks;
    held = new SpooledRows(rowSchema);
  }

  @Override
  public @Nullable Failure write(Row row) {
    Failure failure = held.add(row);
    if (failure != null) {
      return failure;
    }
    int[] positions = held.positionsIn(row);
    if (positions.length > columns.size()) {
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

  @Override
  public void finish() {
    addColumns();
    Schema carrying = schema(true);
    RowSink sink =
        sinks.apply(
            options.format() == Format.PARQUET || readsBack(carrying) ? carrying : schema(false));
    Shape shape = Shape.of(held.names());
    Origin origin = new Origin.Made(0);
    held.release(
        values -> {
          Failure failure = sink.write(Row.of(shape, values, origin));
          if (failure != null) {
            throw file.refusal(
                "a value does not fit the type that its source gives it: " + failure.reason());
          }
        });
    sink.finish();
  }

  private void addColumns() {
    List<String> names = held.names();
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
    for (String name : held.names()) {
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

  @Override
  public void commit() {
    file.commit();
  }

  @Override
  public void close() {
    try (file) {
      held.close();
    }
  }
}
