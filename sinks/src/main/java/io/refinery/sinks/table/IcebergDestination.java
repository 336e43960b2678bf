package io.refinery.sinks.table;

import io.refinery.connectors.iceberg.IcebergCatalog;
import io.refinery.connectors.iceberg.IcebergConnection;
import io.refinery.connectors.iceberg.IcebergWrite;
import io.refinery.connectors.iceberg.OffsetAdvance;
import io.refinery.connectors.table.TableTarget;
import io.refinery.contracts.Sinks;
import io.refinery.engine.workspace.HeapSorter;
import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.Destination;
import io.refinery.sinks.OwnershipLostException;
import io.refinery.sinks.Records;
import io.refinery.sinks.RefusedRecord;
import io.refinery.sinks.Settings;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Gathers records until they are old or many, and commits them with their offsets as one snapshot.
 */
final class IcebergDestination implements Destination {
  private final String connector;
  private final Settings settings;
  private final TableTarget target;
  private final DeadLetterSender refusals;
  private final InstantSource clock;
  private final Records records;
  private final IcebergCatalog catalog;
  private final Map<String, Long> stored;
  private final List<SinkRecord> gathered = new ArrayList<>();
  private long bytes;
  private Instant due = Instant.MAX;

  IcebergDestination(
      String connector,
      IcebergConnection connection,
      Settings settings,
      DeadLetterSender refusals,
      InstantSource clock) {
    this.connector = connector;
    this.settings = settings;
    this.refusals = refusals;
    this.clock = clock;
    target = TableSinkConnector.target(settings);
    records = new Records(settings);
    catalog = IcebergCatalog.forWriting(connection);
    try {
      stored = new HashMap<>(catalog.offsets(target.table(), connector));
    } catch (RuntimeException e) {
      catalog.close();
      throw e;
    }
  }

  /** An earlier owner may still commit first. Then this one's commit fails, and it claims anew. */
  @Override
  public OptionalLong claim(TopicPartition partition) {
    Long next = stored.get(partition.toString());
    return next == null ? OptionalLong.empty() : OptionalLong.of(next);
  }

  @Override
  public Map<TopicPartition, Long> write(List<SinkRecord> batch) {
    if (gathered.isEmpty() && !batch.isEmpty()) {
      due = clock.instant().plusMillis(settings.getLong(Sinks.ROLL_MILLIS));
    }
    gathered.addAll(batch);
    bytes += batch.stream().mapToLong(Records::memory).sum();
    if (bytes < settings.getLong(Sinks.ROLL_BYTES) && clock.instant().isBefore(due)) {
      return Map.of();
    }
    Batch full = new Batch(gathered, records, target);
    commit(full);
    gathered.clear();
    bytes = 0;
    due = Instant.MAX;
    return full.nextOffsets();
  }

  private void commit(Batch batch) {
    Map<String, Long> next = new HashMap<>();
    batch.nextOffsets().forEach((partition, offset) -> next.put(partition.toString(), offset));
    OffsetAdvance advance = new OffsetAdvance(connector, stored, next);
    try (IcebergWrite write =
        new IcebergWrite(
            catalog, target, settings.rowSchema(batch.rows()), HeapSorter::new, advance)) {
      boolean hasTable =
          write.stage(
              batch.changes(), (row, refused) -> batch.refuse(refused.index(), refused.reject()));
      // Before the commit, so that none is lost. The flow passes over those that it hears twice.
      refusals.send(
          batch.refused().stream()
              .sorted(Comparator.comparingLong(RefusedRecord::offset))
              .toList());
      write.commit();
      if (hasTable) {
        stored.putAll(next);
      }
    } catch (OffsetAdvance.OvertakenException overtaken) {
      throw new OwnershipLostException(String.valueOf(overtaken.getMessage()));
    }
  }

  @Override
  public void close() {
    catalog.close();
  }
}
