package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.parquet.RowGroupWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file of a table: Iceberg's writers fill the columns and give the metrics. */
final class ParquetAppender implements FileAppender<Record> {
  private static final int ROWS_BETWEEN_CHECKS = 32;

  private final StoreOutputFile.Draft out;
  private final MetricsConfig config;
  private final ParquetValueWriter<Record> values;
  private final RowGroupWriter groups;
  private @Nullable ParquetMetadata footer;

  ParquetAppender(StoreOutputFile file, Schema schema, MetricsConfig config) throws IOException {
    this.config = config;
    MessageType message = ParquetSchemaUtil.convert(schema, "table");
    values = GenericParquetWriter.create(schema, message);
    out = file.create();
    groups = new RowGroupWriter(out, message, values::setColumnStore);
  }

  @Override
  public void add(Record record) {
    long rows = groups.add(() -> values.write(0, record));
    if (rows % ROWS_BETWEEN_CHECKS == 0 && groups.buffered() >= RowGroupWriter.GROUP_BYTES) {
      try {
        groups.endGroup();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public Metrics metrics() {
    return ParquetUtil.footerMetrics(requireNonNull(footer), values.metrics(), config);
  }

  @Override
  public List<Long> splitOffsets() {
    return ParquetUtil.getSplitOffsets(requireNonNull(footer));
  }

  /** Without the row group that is in memory. */
  @Override
  public long length() {
    return out.getPos();
  }

  @Override
  public void close() throws IOException {
    if (footer == null) {
      footer = groups.finish(Map.of());
      out.close();
    }
  }

  boolean isClosed() {
    return footer != null;
  }

  void abandon() {
    out.abandon();
  }
}
