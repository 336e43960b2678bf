package io.refinery.sinks.table;

import io.refinery.contracts.DataFailure;
import io.refinery.sinks.OwnershipLostException;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;

/** Each partition's next offset and its owner, who alone may move it. */
final class OffsetTable {
  private final OwnTables tables;
  private final String table;
  private final String owner = UUID.randomUUID().toString();

  OffsetTable(OwnTables tables) {
    this.tables = tables;
    table =
        tables.create(
            "refinery_offsets_v1", "next_offset bigint, owner char(36) not null, primary key (id)");
  }

  /**
   * Waits for an earlier owner's open transaction, so the offset is the last that it could write.
   */
  OptionalLong claim(TopicPartition partition) {
    String id = tables.id(partition);
    if (tables.update("update " + table + " set owner = ? where id = ?", owner, id) == 0) {
      try {
        tables.insert(table, partition, "owner", owner);
      } catch (DataFailure another) {
        throw new OwnershipLostException(String.valueOf(another.getMessage()));
      }
    }
    List<Long> next =
        tables.query(
            "select next_offset from " + table + " where id = ? and next_offset is not null",
            id,
            found -> found.getLong(1));
    return next.stream().mapToLong(Long::longValue).findFirst();
  }

  void advance(TopicPartition partition, long next) {
    String update = "update " + table + " set next_offset = ? where id = ? and owner = ?";
    if (tables.update(update, next, tables.id(partition), owner) == 0) {
      throw OwnershipLostException.overtaken(partition);
    }
  }
}
