package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNullElse;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.table.TableCatalog;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table's current snapshot, oldest file first. Every pass sees that same snapshot.
 */
final class IcebergSource implements TableCatalog.TableRows {
  private final IcebergConnection connection;
  private final String name;
  private final FileRecords files;
  private final Schema schema;
  private final Map<Integer, NestedField> everyField = new HashMap<>();
  private final List<FileScanTask> tasks = new ArrayList<>();
  private final RowSchema rowSchema;
  private final List<String> notes = new ArrayList<>();

  private IcebergSource(IcebergConnection connection, String name, Table table) {
    this.connection = connection;
    this.name = name;
    files = FileRecords.of(table);
    List<NestedField> readable = new ArrayList<>();
    for (NestedField field : table.schema().columns()) {
      if (IcebergValues.typeOf(field.type()) != null) {
        readable.add(field);
      } else {
        notes.add(
            "the column %s is left out, as a flow cannot hold %s"
                .formatted(Values.quote(field.name()), field.type()));
      }
    }
    schema = new Schema(readable);
    rowSchema =
        new RowSchema(
            readable.stream().map(IcebergValues::columnOf).toList(), RowSchema.Extent.NAMED);
    new TreeMap<>(table.schemas())
        .values()
        .forEach(each -> everyField.putAll(TypeUtil.indexById(each.asStruct())));
    try (CloseableIterable<FileScanTask> planned = table.newScan().planFiles()) {
      planned.forEach(tasks::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tasks.sort(
        Comparator.<FileScanTask, Long>comparing(
                task -> requireNonNullElse(task.file().dataSequenceNumber(), 0L))
            .thenComparing(task -> task.file().location()));
  }

  static TableCatalog.TableRows open(IcebergConnection connection, String name) {
    try (IcebergCatalog catalog = IcebergCatalog.forReading(connection)) {
      return catalog.call(() -> new IcebergSource(connection, name, catalog.require(name)));
    }
  }

  @Override
  public TableCatalog catalog() {
    return connection;
  }

  @Override
  public String table() {
    return name;
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<String> notes() {
    return notes;
  }

  @Override
  public RowCursor open() {
    return new Pass();
  }

  @Override
  public FieldsReader reader() {
    return bytes -> {
      ByteSource in = new ByteSource(bytes);
      List<@Nullable Object> values = new ArrayList<>();
      schema.columns().forEach(field -> values.add(ValueCodec.read(in)));
      return new StoredRow(values);
    };
  }

  private final class Pass implements RowCursor {
    private final LiveRecords live = new LiveRecords(files, schema, everyField);
    private final Iterator<FileScanTask> later = tasks.iterator();
    private CloseableIterable<Record> file = CloseableIterable.empty();
    private Iterator<Record> records = Collections.emptyIterator();

    @Override
    public @Nullable Reading next() {
      try {
        while (!records.hasNext()) {
          close();
          if (!later.hasNext()) {
            return null;
          }
          file = live.of(later.next());
          records = file.iterator();
        }
        Record record = records.next();
        List<@Nullable Object> values = new ArrayList<>(schema.columns().size());
        for (int field = 0; field < schema.columns().size(); field++) {
          values.add(IcebergValues.read(record.get(field)));
        }
        return new StoredRow(values);
      } catch (RuntimeException e) {
        throw IcebergFaults.explain(connection, e);
      }
    }

    /** No row of a table is unreadable. */
    @Override
    public String text() {
      return "";
    }

    @Override
    public void close() {
      try {
        file.close();
      } catch (IOException e) {
        throw new DataFailure("table " + name + " could not be read", e);
      }
      file = CloseableIterable.empty();
      records = Collections.emptyIterator();
    }
  }

  private final class StoredRow implements Fields {
    private final List<@Nullable Object> values;

    StoredRow(List<@Nullable Object> values) {
      this.values = values;
    }

    @Override
    public Shape shape() {
      return rowSchema.shape();
    }

    @Override
    public @Nullable Object value(int field) {
      return values.get(field);
    }

    /** A local timestamp is spelt without a zone, so that {@code convert} can give it one. */
    @Override
    public @Nullable String spelling(int field) {
      return values.get(field) instanceof Instant time
              && IcebergValues.isLocalTimestamp(schema.columns().get(field).type())
          ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.atOffset(ZoneOffset.UTC))
          : null;
    }

    @Override
    public byte[] bytes() {
      ByteSink out = new ByteSink(16 * values.size());
      values.forEach(value -> ValueCodec.write(value, out));
      return out.toArray();
    }
  }
}
