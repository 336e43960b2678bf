package io.refinery.service.dataset;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Heading;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import io.refinery.service.stream.format.SourceReader;
import io.refinery.service.stream.topic.TopicReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A topic as a table: the latest record of each key, less the keys that a tombstone has deleted.
 */
final class TopicTable implements RowSource {
  private static final long MEMORY_BYTES = 64 << 20;
  private static final byte[] DELETED = new byte[0];

  private final SourceReader reader;
  private final SpillingWorkspace workspace;
  private final Sorter byKey;
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final Set<Schema> schemas = new LinkedHashSet<>();
  private @Nullable Shape lastShape;
  private long unkeyed;

  /** Columns that an earlier version had stay, even when no record has them any more. */
  TopicTable(SourceReader reader, Heading earlier, Path spillFolder) {
    this.reader = reader;
    workspace = new SpillingWorkspace(new SpillSpace(MEMORY_BYTES, spillFolder), reader());
    byKey = workspace.sorter();
    earlier.columns().forEach(column -> columns.put(column.name(), column));
  }

  void read(TopicReader topics, Map<TopicPartition, Long> ends) {
    ends.forEach(
        (partition, end) ->
            topics.read(
                partition,
                0,
                end,
                record -> {
                  add(record);
                  return true;
                }));
  }

  private void add(ConsumerRecord<byte[], byte[]> record) {
    ByteSink key = new ByteSink(32);
    if (record.key() == null) {
      key.put(0).put(OrderKey.of(unkeyed++));
    } else {
      key.put(1).put(record.key());
    }
    if (record.value() == null) {
      byKey.add(key.toArray(), DELETED);
      return;
    }
    // A bad record matters only while it is its key's latest, so its reason waits in its place.
    Reading reading = reader.value(record.value(), List.of(record.headers().toArray()));
    ByteSink entry = new ByteSink(record.value().length + 8);
    if (reading instanceof Fields fields) {
      noteColumns(fields);
      entry.put(1).putBlock(fields.bytes());
    } else {
      ValueCodec.write(
          record.topic() + "/" + record.partition() + "/" + record.offset(), entry.put(0));
      ValueCodec.write(((Reading.Unreadable) reading).reason(), entry);
    }
    byKey.add(key.toArray(), entry.toArray());
  }

  private void noteColumns(Fields fields) {
    if (fields.shape() != lastShape && columns.size() <= Limits.COLUMNS) {
      lastShape = fields.shape();
      fields.shape().names().forEach(name -> columns.putIfAbsent(name, new Column(name, Type.ANY)));
    }
    Schema writer = AvroTypes.writerOf(fields);
    if (writer != null) {
      schemas.add(writer);
    }
  }

  @Override
  public Heading heading() {
    Map<String, Column> typed = new LinkedHashMap<>(columns);
    AvroTypes.heading(schemas).columns().forEach(column -> typed.put(column.name(), column));
    return new Heading(
        List.copyOf(typed.values()),
        typed.size() > Limits.COLUMNS ? Heading.Extent.OPEN : Heading.Extent.COMPLETE);
  }

  @Override
  public List<TypedColumn> columns() {
    return List.of();
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public RowCursor open() {
    Cursor entries = byKey.read();
    return new RowCursor() {
      private String origin = "";

      @Override
      public @Nullable Reading next() {
        while (entries.hasEntry()) {
          byte[] key = entries.key();
          ByteSource entry = new ByteSource(entries.value());
          entries.advance();
          boolean latest = !entries.hasEntry() || !Arrays.equals(key, entries.key());
          if (latest && entry.hasMore()) {
            if (entry.next() == 1) {
              return reader().read(entry.block());
            }
            origin = ValueCodec.readText(entry);
            return new Reading.Unreadable(ValueCodec.readText(entry));
          }
        }
        return null;
      }

      @Override
      public String text() {
        return origin;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public FieldsReader reader() {
    return bytes -> reader.value(bytes, List.of());
  }

  @Override
  public String asItCame(Fields record) {
    return new Row(record, new Origin.Numbered(0)).toString();
  }

  @Override
  public void close() {
    workspace.close();
  }
}
