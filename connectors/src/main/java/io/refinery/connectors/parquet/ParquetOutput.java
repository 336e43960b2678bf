package io.refinery.connectors.parquet;

import io.refinery.connectors.avro.RecordOutput;
import io.refinery.connectors.file.OutputFile;
import io.refinery.engine.value.ByteSink;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.parquet.schema.MessageType;

/** Writes Avro records as a Parquet file, with one row group in memory. */
public final class ParquetOutput implements RecordOutput {
  private static final long GROUP_ROWS = 1_000_000;

  private final RecordShredder shredding;
  private final ColumnMetadata descriptions;
  private final RowGroupWriter groups;
  private long groupBytes;

  public ParquetOutput(OutputFile file, Schema schema) {
    if (schema.getType() != Schema.Type.RECORD || schema.getFields().isEmpty()) {
      throw file.refusal(
          "a Parquet file needs a column, and none is known; declare the source's columns");
    }
    shredding = new RecordShredder(schema);
    MessageType message = shredding.message();
    descriptions = ColumnMetadata.of(schema);
    try {
      groups =
          new RowGroupWriter(
              file.asStream(),
              message,
              columns ->
                  shredding.use(
                      message.getColumns().stream().map(columns::getColumnWriter).toList()));
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  @Override
  public void append(ByteSink record) throws IOException {
    long rows = groups.add(() -> shredding.write(record));
    groupBytes += record.size();
    if (rows == GROUP_ROWS || groupBytes >= RowGroupWriter.GROUP_BYTES) {
      groups.endGroup();
      groupBytes = 0;
    }
  }

  @Override
  public void finish() throws IOException {
    groups.finish(descriptions.footer());
  }
}
