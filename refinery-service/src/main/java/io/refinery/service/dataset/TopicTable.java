package io.refinery.service.dataset;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.json.ListRecords;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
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

  /** Null at a refresh, which adds no such column to what flows already join. */
  private final @Nullable KeyColumns keyColumns;

  private @Nullable Shape lastShape;
  private long unkeyed;
  private final Map<String, Long> ends = new HashMap<>();
  private boolean news;
  private boolean sawTombstones;

  /** Columns that an earlier version had stay, even when no record has them any more. */
  TopicTable(SourceReader reader, RowSchema earlier, Path spillFolder) {
    this.reader = reader;
    workspace = new SpillingWorkspace(new SpillSpace(MEMORY_BYTES, spillFolder), reader());
    byKey = workspace.sorter();
    keyColumns = earlier.columns().isEmpty() ? new KeyColumns() : null;
    earlier.columns().forEach(column -> columns.put(column.name(), column));
  }

  /**
   * A reading's rows by their keys, from which the next can go on.
   *
   * @param source the options that they were read with
   */
  record Checkpoint(
      String source,
      Path file,
      long rows,
      Map<String, Long> ends,
      List<Column> columns,
      Set<Schema> schemas,
      long unkeyed) {}

  /** Reads up to the ends: from a checkpoint if that is of this very topic, or else all of it. */
  void read(
      TopicReader topics,
      Map<TopicPartition, String> names,
      Map<TopicPartition, Long> upTo,
      @Nullable Checkpoint from) {
    upTo.forEach((partition, end) -> ends.put(names.get(partition), end));
    boolean resumes =
        from != null
            && from.ends.entrySet().stream()
                .allMatch(end -> ends.getOrDefault(end.getKey(), -1L) >= end.getValue())
            && Files.exists(from.file);
    Map<String, Long> starts = from != null && resumes ? restore(from) : Map.of();
    news = !resumes;
    upTo.forEach(
        (partition, end) ->
            topics.read(
                partition,
                starts.getOrDefault(names.get(partition), 0L),
                end,
                record -> {
                  news = true;
                  add(record);
                  return true;
                }));
    if (keyColumns != null && !columns.isEmpty()) {
      keyColumns.needed().forEach(name -> columns.putIfAbsent(name, new Column(name, Type.ANY)));
    }
  }

  Map<String, Long> ends() {
    return ends;
  }

  /** False if nothing but the marks of transactions has come since the checkpoint. */
  boolean hasNews() {
    return news;
  }

  boolean sawTombstones() {
    return sawTombstones;
  }

  Checkpoint checkpoint(String source, Path file) throws IOException {
    long rows = 0;
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      for (Cursor entries = byKey.read(); entries.hasEntry(); ) {
        byte[] key = entries.key();
        byte[] entry = entries.value();
        entries.advance();
        if (entry.length > 0 && (!entries.hasEntry() || !Arrays.equals(key, entries.key()))) {
          for (byte[] block : List.of(key, entry)) {
            out.writeInt(block.length);
            out.write(block);
          }
          rows++;
        }
      }
    }
    return new Checkpoint(
        source,
        file,
        rows,
        Map.copyOf(ends),
        List.copyOf(columns.values()),
        new LinkedHashSet<>(schemas),
        unkeyed);
  }

  private Map<String, Long> restore(Checkpoint from) {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(from.file)))) {
      for (long row = 0; row < from.rows; row++) {
        byKey.add(in.readNBytes(in.readInt()), in.readNBytes(in.readInt()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    from.columns.forEach(column -> columns.putIfAbsent(column.name(), column));
    schemas.addAll(from.schemas);
    unkeyed = from.unkeyed;
    return from.ends;
  }

  private void add(ConsumerRecord<byte[], byte[]> record) {
    ByteSink key = new ByteSink(32);
    if (record.key() == null) {
      key.put(0).put(OrderKey.of(unkeyed++));
    } else {
      key.put(1).put(record.key());
    }
    if (record.value() == null) {
      sawTombstones = true;
      byKey.add(key.toArray(), DELETED);
      return;
    }
    // A bad record matters only while it is its key's latest, so its reason waits in its place.
    Reading reading =
        ListRecords.asOneRow(reader.value(record.value(), KafkaHeaders.of(record.headers())));
    ByteSink entry = new ByteSink(record.value().length + 8);
    if (reading instanceof Fields fields) {
      noteColumns(fields);
      entry.put(1).putBlock(fields.bytes());
      ValueCodec.write(keyOf(record, fields), entry);
    } else {
      ValueCodec.write(
          record.topic() + "/" + record.partition() + "/" + record.offset(), entry.put(0));
      ValueCodec.write(((Reading.Unreadable) reading).reason(), entry);
    }
    byKey.add(key.toArray(), entry.toArray());
  }

  private @Nullable Object keyOf(ConsumerRecord<byte[], byte[]> record, Fields value) {
    Object key =
        record.key() == null
            ? null
            : reader.decodeKey(record.key(), KafkaHeaders.of(record.headers()));
    if (key != null && keyColumns != null) {
      keyColumns.note(value, key);
    }
    return key;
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
  public RowSchema rowSchema() {
    Map<String, Column> typed = new LinkedHashMap<>(columns);
    AvroTypes.rowSchema(schemas).columns().forEach(column -> typed.put(column.name(), column));
    return new RowSchema(
        List.copyOf(typed.values()),
        typed.size() > Limits.COLUMNS ? RowSchema.Extent.OPEN : RowSchema.Extent.COMPLETE);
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
      private final Map<List<String>, Shape> shapes = new HashMap<>();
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
              Reading value = reader().read(entry.block());
              return value instanceof Fields fields
                  ? KeyColumns.fill(fields, ValueCodec.read(entry), columns.keySet(), shapes)
                  : value;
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
    return reader::again;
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
