package io.refinery.connectors.avro;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.file.OutputFile;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.io.IOException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes the rows that fit a schema to an Avro or Parquet file, as they come. */
public final class SchemaSink implements RowSink {
  private final OutputFile file;
  private final AvroWriter writer;
  private final RecordOutput output;
  private final ByteSink record = new ByteSink(1024);

  public SchemaSink(OutputFile file, Schema schema, RecordOutput output) {
    this.file = file;
    this.output = output;
    writer = new AvroWriter(schema, false);
  }

  @Override
  public @Nullable Failure write(Row row) {
    record.clear();
    Reject reject = writer.write(row, record);
    if (reject != null) {
      String column = reject.column() == null ? "" : "in " + Values.quote(reject.column()) + ", ";
      return new Failure(column + reject.reason());
    }
    try {
      output.append(record);
      return null;
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  @Override
  public void finish() {
    try {
      output.finish();
    } catch (IOException e) {
      throw file.failure(e);
    }
    file.finish();
  }

  @Override
  public void commit() {
    file.commit();
  }

  @Override
  public void close() {
    file.close();
  }
}
