package io.refinery.connectors.parquet;

import io.airlift.compress.snappy.SnappyCompressor;
import io.refinery.connectors.avro.RecordOutput;
import io.refinery.connectors.file.OutputFile;
import io.refinery.engine.value.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes Avro records as a Parquet file, with one row group in memory. */
public final class ParquetOutput implements RecordOutput {
  private static final long GROUP_BYTES = 32 * 1024 * 1024;
  private static final long GROUP_ROWS = 1_000_000;

  private final ParquetProperties properties = ParquetProperties.builder().build();
  private final RecordShredder shredding;
  private final MessageType message;
  private final ColumnMetadata descriptions;
  private final ParquetFileWriter writer;
  private @Nullable Group group;

  public ParquetOutput(OutputFile file, Schema schema) {
    if (schema.getType() != Schema.Type.RECORD || schema.getFields().isEmpty()) {
      throw file.refusal(
          "a Parquet file needs a column, and none is known; declare the source's columns");
    }
    shredding = new RecordShredder(schema);
    message = shredding.message();
    descriptions = ColumnMetadata.of(schema);
    try {
      writer =
          new ParquetFileWriter(
              new CountedOutput(file.asStream()),
              message,
              ParquetFileWriter.Mode.CREATE,
              GROUP_BYTES,
              0,
              null,
              properties);
      writer.start();
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  @Override
  public void append(ByteSink record) throws IOException {
    group = group == null ? new Group() : group;
    if (group.add(record)) {
      endGroup();
    }
  }

  @Override
  public void finish() throws IOException {
    endGroup();
    writer.end(descriptions.footer());
  }

  private void endGroup() throws IOException {
    if (group != null) {
      group.write();
      group = null;
    }
  }

  private final class Group {
    private final ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            new Snappy(),
            message,
            HeapByteBufferAllocator.getInstance(),
            properties.getColumnIndexTruncateLength(),
            true);
    private final ColumnWriteStore columns = properties.newColumnWriteStore(message, pages);
    private long rows;
    private long bytes;

    Group() {
      shredding.use(message.getColumns().stream().map(columns::getColumnWriter).toList());
    }

    /** Says whether the group is full now. */
    boolean add(ByteSink record) {
      shredding.write(record);
      columns.endRecord();
      bytes += record.size();
      return ++rows == GROUP_ROWS || bytes >= GROUP_BYTES;
    }

    void write() throws IOException {
      writer.startBlock(rows);
      columns.flush();
      pages.flushToFileWriter(writer);
      writer.endBlock();
      columns.close();
      pages.close();
    }
  }

  private static final class Snappy implements BytesInputCompressor {
    private final SnappyCompressor compressor = new SnappyCompressor();

    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      ByteArrayOutputStream whole = new ByteArrayOutputStream(Math.toIntExact(page.size()));
      page.writeAllTo(whole);
      byte[] packed = new byte[compressor.maxCompressedLength(whole.size())];
      int length =
          compressor.compress(whole.toByteArray(), 0, whole.size(), packed, 0, packed.length);
      return BytesInput.from(packed, 0, length);
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.SNAPPY;
    }

    @Override
    public void release() {}
  }
}
