package io.refinery.sinks.table;

import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.table.Database;
import io.refinery.connectors.table.TableTarget;
import io.refinery.connectors.table.TableWriter;
import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.Destination;
import io.refinery.sinks.Records;
import io.refinery.sinks.RefusedRecord;
import io.refinery.sinks.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Writes each batch, its refused records and its offsets in one transaction. */
final class TableDestination implements Destination {
  /** Less than the five minutes after which Kafka gives a task's partitions to another. */
  private static final Duration SILENCE = Duration.ofMinutes(4);

  private final Database database;
  private final Settings settings;
  private final TableTarget target;
  private final Records records;
  private final OffsetTable offsets;
  private final RefusedRecords refused;
  private final DeadLetterSender refusals;
  private @Nullable TableWriter writer;

  TableDestination(String connector, Settings settings, DeadLetterSender refusals) {
    this.settings = settings;
    this.refusals = refusals;
    target = TableSinkConnector.target(settings);
    records = new Records(settings);
    database = Database.forWriting(settings.connection(JdbcConnection.class, "a database"));
    try {
      database.giveUpAfter(SILENCE);
      OwnTables tables = new OwnTables(database, target.table(), connector);
      offsets = new OffsetTable(tables);
      refused = new RefusedRecords(tables);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  @Override
  public OptionalLong claim(TopicPartition partition) {
    OptionalLong next = offsets.claim(partition);
    database.commit();
    relay(partition);
    return next;
  }

  @Override
  public Map<TopicPartition, Long> write(List<SinkRecord> batch) {
    if (batch.isEmpty()) {
      return Map.of();
    }
    Batch read = new Batch(batch, records, target);
    TableWriter table = writerFor(read);
    if (table != null) {
      table.prepare(read.changes());
    }
    // First, so that an earlier owner writes nothing, and a later one waits for this commit.
    read.nextOffsets().forEach(offsets::advance);
    if (table != null) {
      table.write(read.changes()).forEach(each -> read.refuse(each.index(), each.reject()));
    }
    refused.add(read.refused());
    database.commit();
    read.refused().stream().map(RefusedRecord::partition).distinct().forEach(this::relay);
    return read.nextOffsets();
  }

  @Override
  public void close() {
    database.close();
  }

  /** Null for a batch that changes nothing. */
  private @Nullable TableWriter writerFor(Batch batch) {
    if (batch.changes().isEmpty()) {
      return null;
    } else if (writer == null) {
      writer = new TableWriter(database, target, settings.rowSchema(batch.rows()));
    }
    return writer;
  }

  /** Without a dead letter topic, they stay in their table. */
  private void relay(TopicPartition partition) {
    while (refusals.haveTopic()) {
      List<RefusedRecord> oldest = refused.oldest(partition);
      database.commit();
      if (oldest.isEmpty()) {
        return;
      }
      refusals.send(oldest);
      refused.removeThrough(oldest.get(oldest.size() - 1));
    }
  }
}
