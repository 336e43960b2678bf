package io.refinery.sinks.table;

import io.refinery.connectors.table.RowChange;
import io.refinery.connectors.table.TableTarget;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import io.refinery.sinks.Records;
import io.refinery.sinks.RefusedRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** The records of one poll, as changes to a table in the order they came. */
final class Batch {
  private final List<RowChange> changes = new ArrayList<>();
  private final List<SinkRecord> changedBy = new ArrayList<>();
  private final List<Row> rows = new ArrayList<>();
  private final List<RefusedRecord> refused = new ArrayList<>();
  private final Map<TopicPartition, Long> nextOffsets = new HashMap<>();

  Batch(List<SinkRecord> batch, Records records, TableTarget target) {
    for (SinkRecord record : batch) {
      nextOffsets.put(Records.partitionOf(record), record.originalKafkaOffset() + 1);
      if (record.value() != null) {
        put(record, records.value(record));
      } else if (records.emptiesTable(record)) {
        Origin origin = new Origin.Numbered(record.originalKafkaOffset() + 1);
        changes.add(RowChange.empty(Row.of(Shape.EMPTY, List.of(), origin)));
        changedBy.add(record);
      } else if (!target.keys().isEmpty()) {
        delete(record, records.key(record), target.keys());
      }
    }
  }

  List<RowChange> changes() {
    return changes;
  }

  List<Row> rows() {
    return rows;
  }

  List<RefusedRecord> refused() {
    return refused;
  }

  Map<TopicPartition, Long> nextOffsets() {
    return nextOffsets;
  }

  void refuse(int change, Reject reject) {
    refused.add(RefusedRecord.of(changedBy.get(change), reject.column(), reject.reason()));
  }

  private void put(SinkRecord record, Reading reading) {
    if (reading instanceof Reading.Unreadable unreadable) {
      refused.add(RefusedRecord.of(record, null, unreadable.reason()));
      return;
    }
    Row row = Records.row((Fields) reading, record);
    rows.add(row);
    changes.add(RowChange.put(row));
    changedBy.add(record);
  }

  private void delete(SinkRecord record, @Nullable Object key, List<String> keys) {
    String fault = null;
    List<@Nullable Object> values = new ArrayList<>();
    if (key instanceof Failure failure) {
      fault = "cannot be read: " + failure.reason();
    } else if (key instanceof Map<?, ?> members) {
      Shape names = Shape.of(members.keySet().stream().map(String::valueOf).toList());
      for (String column : keys) {
        int position = names.find(column);
        fault = position == Shape.ABSENT ? "lacks " + Values.quote(column) : fault;
        values.add(position == Shape.ABSENT ? null : members.get(names.name(position)));
      }
    } else if (key != null && keys.size() == 1) {
      values.add(key);
    } else {
      fault = "does not hold " + String.join(" and ", keys);
    }
    if (fault == null) {
      Origin origin = new Origin.Numbered(record.originalKafkaOffset() + 1);
      changes.add(RowChange.delete(Row.of(Shape.of(keys), values, origin)));
      changedBy.add(record);
    } else {
      refused.add(RefusedRecord.of(record, null, "the tombstone's key " + fault));
    }
  }
}
