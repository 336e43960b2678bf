package io.refinery.connectors.parquet;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.avro.AvroFileSource;
import io.refinery.connectors.avro.DerivingSink;
import io.refinery.connectors.avro.SchemaSink;
import io.refinery.connectors.file.FileFormat;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import org.apache.avro.Schema;

/** Parquet, which is read and written as Avro's records. */
public final class ParquetFormat implements FileFormat.WithSchema {
  @Override
  public Format format() {
    return Format.PARQUET;
  }

  @Override
  public List<String> extensions() {
    return List.of(".parquet");
  }

  /** The byte after PAR1 keeps a CSV file whose first column has that name from matching. */
  @Override
  public String signature() {
    return "5041523115";
  }

  @Override
  public RowSource read(InputFile file, ReadOptions options) {
    return new AvroFileSource(file, ParquetInput.open(file, options), options);
  }

  @Override
  public RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema) {
    return new DerivingSink(file, options, rowSchema, schema -> write(file, schema));
  }

  @Override
  public RowSink write(OutputFile file, Schema schema) {
    return new SchemaSink(file, schema, new ParquetOutput(file, schema));
  }
}
