package io.refinery.connectors.avro;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormat;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import org.apache.avro.Schema;

/** Avro's container files. */
public final class AvroFormat implements FileFormat.WithSchema {
  @Override
  public Format format() {
    return Format.AVRO;
  }

  @Override
  public List<String> extensions() {
    return List.of(".avro");
  }

  @Override
  public String signature() {
    return "4f626a01";
  }

  @Override
  public RowSource read(InputFile file, ReadOptions options) {
    return new AvroFileSource(file, new AvroContainer(file), options);
  }

  @Override
  public RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema) {
    return new DerivingSink(file, options, rowSchema, schema -> write(file, schema));
  }

  @Override
  public RowSink write(OutputFile file, Schema schema) {
    return new SchemaSink(file, schema, new AvroContainerOutput(file, schema));
  }
}
