package io.refinery.connectors.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.IcebergDecoder;
import org.apache.iceberg.data.avro.IcebergEncoder;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Turns changes into files: the last change of each key counts, and each partition's rows meet. */
final class ChangeWriter implements AutoCloseable {
  private static final byte[] DELETED = new byte[0];

  private final Transaction transaction;
  private final NewFiles files;
  private final PartitionSpec spec;
  private final PartitionKey partition;
  private final InternalRecordWrapper wrapper;
  private final Codec rows;
  private final @Nullable Codec keys;
  private final Sorter byKey;
  private final Sorter byPartition;

  /** Records as bytes, for the time that they are sorted. */
  private record Codec(IcebergEncoder<Record> encoder, IcebergDecoder<Record> decoder) {
    Codec(Schema schema) {
      this(new IcebergEncoder<>(schema), new IcebergDecoder<>(schema));
    }

    byte[] encode(Record record) throws IOException {
      return ByteBuffers.toByteArray(encoder.encode(record));
    }
  }

  /** The key has no columns where rows are only added. */
  ChangeWriter(Transaction transaction, NewFiles files, Schema key, Supplier<Sorter> sorters) {
    this.transaction = transaction;
    this.files = files;
    Schema schema = transaction.table().schema();
    spec = transaction.table().spec();
    partition = new PartitionKey(spec, schema);
    wrapper = new InternalRecordWrapper(schema.asStruct());
    rows = new Codec(schema);
    keys = key.columns().isEmpty() ? null : new Codec(key);
    byKey = sorters.get();
    byPartition = sorters.get();
  }

  void add(Record row) throws IOException {
    partition.partition(wrapper.wrap(row));
    if (spec.isUnpartitioned()) {
      files.add(row, partition);
      return;
    }
    ByteSink order = new ByteSink(64).put(spec.partitionToPath(partition).getBytes(UTF_8));
    // A path spells null and the text "null" alike.
    for (int field = 0; field < partition.size(); field++) {
      order.put(partition.get(field, Object.class) == null ? 0 : 1);
    }
    byPartition.add(order.toArray(), rows.encode(row));
  }

  /** Puts a row, or none, in the place of any with this key. */
  void replace(Record key, @Nullable Record row) throws IOException {
    byKey.add(requireNonNull(keys).encode(key), row == null ? DELETED : rows.encode(row));
  }

  /**
   * @param deletes whether the table may hold earlier rows of the keys
   */
  void finish(boolean deletes) throws IOException {
    for (Cursor cursor = byKey.read(); cursor.hasEntry(); ) {
      byte[] key = cursor.key();
      byte[] row = cursor.value();
      cursor.advance();
      if (!cursor.hasEntry() || !Arrays.equals(key, cursor.key())) {
        if (deletes) {
          files.delete(
              requireNonNull(keys).decoder.decode(key), () -> Partitioning.global(transaction));
        }
        if (row.length > 0) {
          add(rows.decoder.decode(row));
        }
      }
    }
    byKey.close();
    for (Cursor cursor = byPartition.read(); cursor.hasEntry(); cursor.advance()) {
      Record row = rows.decoder.decode(cursor.value());
      partition.partition(wrapper.wrap(row));
      files.add(row, partition);
    }
    files.finish();
  }

  @Override
  public void close() {
    byKey.close();
    byPartition.close();
  }
}
