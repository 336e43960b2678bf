package io.refinery.connectors.iceberg;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.parquet.RowGroups;
import java.util.Iterator;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads a table's data and delete files, in any of the schemas that it has had. */
record FileRecords(FileIO io, @Nullable NameMapping mapping) {
  static FileRecords of(Table table) {
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return new FileRecords(
        table.io(), mapping == null ? null : NameMappingParser.fromJson(mapping));
  }

  /**
   * The records, for one pass.
   *
   * @param constants values by field id that the file need not hold, as those of its partition
   */
  CloseableIterable<Record> read(ContentFile<?> file, Schema wanted, Map<Integer, ?> constants) {
    StoreInputFile input =
        (StoreInputFile) io.newInputFile(file.location(), file.fileSizeInBytes());
    return switch (file.format()) {
      case PARQUET -> parquet(input.open(), wanted, constants);
      case AVRO ->
          Avro.read(input)
              .project(wanted)
              .withNameMapping(mapping)
              .createResolvingReader(schema -> PlannedDataReader.create(schema, constants))
              .build();
      default ->
          throw new DataRefusal(
              "%s is a file of %s; rewrite the table as Parquet or Avro"
                  .formatted(file.location(), file.format()));
    };
  }

  private CloseableIterable<Record> parquet(
      InputFile file, Schema wanted, Map<Integer, ?> constants) {
    try {
      RowGroups pages = RowGroups.of(file);
      ParquetValueReader<Record> reader =
          GenericParquetReaders.buildReader(wanted, withIds(pages.schema()), constants);
      return CloseableIterable.combine(
          () -> new Rows(reader, pages.groups().iterator()), file::close);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** A file that was written before it joined the table has no field ids. */
  private MessageType withIds(MessageType schema) {
    if (ParquetSchemaUtil.hasIds(schema)) {
      return schema;
    }
    return mapping == null
        ? ParquetSchemaUtil.addFallbackIds(schema)
        : ParquetSchemaUtil.applyNameMapping(schema, mapping);
  }

  private static final class Rows implements Iterator<Record> {
    private final ParquetValueReader<Record> reader;
    private final Iterator<PageReadStore> groups;
    private long left;

    Rows(ParquetValueReader<Record> reader, Iterator<PageReadStore> groups) {
      this.reader = reader;
      this.groups = groups;
    }

    @Override
    public boolean hasNext() {
      return left > 0 || groups.hasNext();
    }

    @Override
    public Record next() {
      if (left == 0) {
        PageReadStore group = groups.next();
        reader.setPageSource(group);
        left = group.getRowCount();
      }
      left--;
      return reader.read(null);
    }
  }
}
