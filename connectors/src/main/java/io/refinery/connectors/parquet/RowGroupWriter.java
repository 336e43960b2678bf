package io.refinery.connectors.parquet;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes a Parquet file without Hadoop, for a caller that puts each row into the columns. */
public final class RowGroupWriter {
  /** Where a row group should end. */
  public static final long GROUP_BYTES = 32 * 1024 * 1024;

  private final ParquetProperties properties = ParquetProperties.builder().build();
  private final MessageType message;
  private final ParquetFileWriter writer;
  private final Consumer<ColumnWriteStore> onNewGroup;
  private @Nullable Group group;

  private long rows;

  private record Group(ColumnChunkPageWriteStore pages, ColumnWriteStore columns) {}

  /** The consumer is given the columns of each row group, before its first row. */
  public RowGroupWriter(
      OutputStream out, MessageType message, Consumer<ColumnWriteStore> onNewGroup)
      throws IOException {
    this.message = message;
    this.onNewGroup = onNewGroup;
    writer =
        new ParquetFileWriter(
            new CountedOutput(out),
            message,
            ParquetFileWriter.Mode.CREATE,
            GROUP_BYTES,
            0,
            null,
            properties);
    writer.start();
  }

  /** Adds the row that the action writes, and says how many its group has now. */
  public long add(Runnable row) {
    if (group == null) {
      ColumnChunkPageWriteStore pages =
          new ColumnChunkPageWriteStore(
              new Snappy(),
              message,
              HeapByteBufferAllocator.getInstance(),
              properties.getColumnIndexTruncateLength(),
              true);
      group = new Group(pages, properties.newColumnWriteStore(message, pages));
      onNewGroup.accept(group.columns);
    }
    row.run();
    group.columns.endRecord();
    return ++rows;
  }

  /** The bytes of the group that is in memory. */
  public long buffered() {
    return group == null ? 0 : group.columns.getBufferedSize();
  }

  public void endGroup() throws IOException {
    if (group != null) {
      writer.startBlock(rows);
      group.columns.flush();
      group.pages.flushToFileWriter(writer);
      writer.endBlock();
      group.columns.close();
      group.pages.close();
      group = null;
      rows = 0;
    }
  }

  /** Ends the file with these entries in its footer, and gives that. */
  public ParquetMetadata finish(Map<String, String> entries) throws IOException {
    endGroup();
    writer.end(entries);
    return writer.getFooter();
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
