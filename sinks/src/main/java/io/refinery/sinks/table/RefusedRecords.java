package io.refinery.sinks.table;

import io.refinery.engine.value.Bytes;
import io.refinery.sinks.RefusedRecord;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The records that the table did not take, kept beside it until they are passed on. */
final class RefusedRecords {
  private static final String COLUMNS =
      "kafka_offset, column_name, reason, record_key, record_value, origin, trace";
  private static final int AT_A_TIME = 200;

  private final OwnTables tables;
  private final String table;

  RefusedRecords(OwnTables tables) {
    this.tables = tables;
    table =
        tables.create(
            "refinery_rejects_v1",
            "kafka_offset bigint not null, column_name text, reason text not null, record_key %1$s, record_value %1$s, origin text, trace text, primary key (id, kafka_offset)"
                .formatted(tables.bytesType()));
  }

  void add(List<RefusedRecord> refused) {
    for (RefusedRecord each : refused) {
      tables.insert(
          table,
          each.partition(),
          COLUMNS,
          each.offset(),
          each.column(),
          each.reason(),
          each.key() == null ? null : each.key().array(),
          each.value() == null ? null : each.value().array(),
          each.origin(),
          each.trace());
    }
  }

  List<RefusedRecord> oldest(TopicPartition partition) {
    return tables.query(
        "select "
            + COLUMNS
            + " from "
            + table
            + " where id = ? order by kafka_offset limit "
            + AT_A_TIME,
        tables.id(partition),
        found ->
            new RefusedRecord(
                partition,
                found.getLong(1),
                found.getString(2),
                found.getString(3),
                bytes(found.getBytes(4)),
                bytes(found.getBytes(5)),
                found.getString(6),
                found.getString(7)));
  }

  void removeThrough(RefusedRecord last) {
    tables.update(
        "delete from " + table + " where id = ? and kafka_offset <= ?",
        tables.id(last.partition()),
        last.offset());
  }

  private static @Nullable Bytes bytes(byte @Nullable [] array) {
    return array == null ? null : new Bytes(array);
  }
}
