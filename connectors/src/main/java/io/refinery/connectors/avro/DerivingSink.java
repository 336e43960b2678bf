package io.refinery.connectors.avro;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.SpooledRows;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file whose schema comes first, but follows from all its rows, so that none is rounded or
 * rejected. They wait on disk until the last has been seen.
 */
public final class DerivingSink implements RowSink {
  private final OutputFile file;
  private final Function<Schema, RowSink> sinks;
  private final SpooledRows held;
  private final FileSchema schema;

  /** {@code sinks} gives a sink for the same file once the schema is known. */
  public DerivingSink(
      OutputFile file, WriteOptions options, RowSchema rowSchema, Function<Schema, RowSink> sinks) {
    this.file = file;
    schema = new FileSchema(options, rowSchema);
    this.sinks = sinks;
    held = new SpooledRows(rowSchema);
  }

  @Override
  public @Nullable Failure write(Row row) {
    Failure failure = held.add(row);
    return failure == null ? schema.add(row) : failure;
  }

  @Override
  public void finish() {
    RowSink sink = sinks.apply(schema.schema());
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
