package io.refinery.connectors.iceberg;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** The files that one commit adds to a table. Records come partition by partition. */
final class NewFiles {
  /** What is safe for a name in a folder, and for a few of them in a key of S3. */
  private static final int LONGEST_PARTITION_PATH = 250;

  private final Table table;
  private final MetricsConfig metrics;
  private final long targetBytes;
  private final String stem = UUID.randomUUID().toString();
  private final List<String> locations = new ArrayList<>();
  private final List<DataFile> data = new ArrayList<>();
  private final List<DeleteFile> deletes = new ArrayList<>();
  private final List<ParquetAppender> open = new ArrayList<>();
  private @Nullable DataWriter<Record> rows;
  private @Nullable PartitionKey partition;
  private @Nullable EqualityDeleteWriter<Record> keys;

  NewFiles(Table table) {
    if (table.properties().containsKey(TableProperties.WRITE_LOCATION_PROVIDER_IMPL)) {
      throw new DataRefusal(
          "table %s names a class in %s, and Refinery loads none for a table; remove that property"
              .formatted(table.name(), TableProperties.WRITE_LOCATION_PROVIDER_IMPL));
    }
    this.table = table;
    metrics = MetricsConfig.forTable(table);
    targetBytes =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  void add(Record record, PartitionKey its) throws IOException {
    if (rows != null && (!its.equals(partition) || rows.length() >= targetBytes)) {
      endRows();
    }
    if (rows == null) {
      PartitionSpec spec = table.spec();
      partition = its.copy();
      boolean named =
          spec.isPartitioned() && spec.partitionToPath(its).length() <= LONGEST_PARTITION_PATH;
      LocationProvider places = table.locationProvider();
      String location =
          named
              ? places.newDataLocation(spec, its, nextName(""))
              : places.newDataLocation(nextName(""));
      rows =
          new DataWriter<>(
              appender(location, table.schema()),
              FileFormat.PARQUET,
              location,
              spec,
              spec.isPartitioned() ? partition : null,
              null);
    }
    rows.write(record);
  }

  /** Deletes the rows of earlier commits that have this key. */
  void delete(Record key, Supplier<PartitionSpec> global) throws IOException {
    if (keys == null) {
      PartitionSpec spec = global.get();
      String location = table.locationProvider().newDataLocation(nextName("-deletes"));
      List<NestedField> fields = key.struct().fields();
      keys =
          new EqualityDeleteWriter<>(
              appender(location, new Schema(fields)),
              FileFormat.PARQUET,
              location,
              spec,
              null,
              null,
              null,
              fields.stream().mapToInt(NestedField::fieldId).toArray());
    }
    keys.write(key);
  }

  void finish() throws IOException {
    if (keys != null) {
      keys.close();
      deletes.add(keys.toDeleteFile());
      keys = null;
    }
    endRows();
  }

  List<DataFile> data() {
    return data;
  }

  List<DeleteFile> deletes() {
    return deletes;
  }

  /** Removes the files of a commit that was never tried. */
  void discard() {
    open.forEach(ParquetAppender::abandon);
    try {
      locations.forEach(table.io()::deleteFile);
    } catch (DataFailure | DataRefusal e) {
      // The fault that led here is the one to report, and no reader sees these files.
    }
  }

  private void endRows() throws IOException {
    if (rows != null) {
      rows.close();
      data.add(rows.toDataFile());
      rows = null;
      open.removeIf(ParquetAppender::isClosed);
    }
  }

  private String nextName(String kind) {
    return "%s-%05d%s.parquet".formatted(stem, locations.size(), kind);
  }

  private ParquetAppender appender(String location, Schema schema) throws IOException {
    ParquetAppender appender =
        new ParquetAppender((StoreOutputFile) table.io().newOutputFile(location), schema, metrics);
    locations.add(location);
    open.add(appender);
    return appender;
  }
}
