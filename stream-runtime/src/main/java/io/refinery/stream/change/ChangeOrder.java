package io.refinery.stream.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredChange;
import io.refinery.contracts.stored.stream.StoredKeyChange;
import io.refinery.contracts.stored.stream.StoredOrderedOutput;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.LogPosition;
import io.refinery.engine.row.Row;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.exchange.ShuffleMessage;
import io.refinery.stream.operator.PlanRunner;
import io.refinery.stream.operator.WrittenKeys;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import io.refinery.stream.version.ReadyVersion;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Keeps the database's order among the changes to one key of a target.
 *
 * <p>Debezium partitions by the primary key. Where a target is keyed by other columns, a key can
 * pass from one source row to another, and so from one partition to another, and the old row's
 * delete could be written after the new row. So such a target's records go by way of the task that
 * owns their key, which drops those that a later change has overtaken. From there on, all records
 * of a key must share a partition.
 */
public final class ChangeOrder {
  private static final AvroCodec<StoredOrderedOutput> MESSAGES =
      new AvroCodec<>(StoredOrderedOutput.class);
  private static final AvroCodec<StoredKeyChange> CHANGES = new AvroCodec<>(StoredKeyChange.class);
  private static final byte[] YES = {1};
  private static final int MOST_TABLES_REMEMBERED = 10_000;

  /** Where the records go. */
  public interface Exits {
    void toShuffle(byte[] value, int partition);

    void toTarget(OutputRecord record);
  }

  private record SourceTable(int version, int source, int topic, int table) {}

  private final TaskContext flow;
  private final int partition;
  private final Exits exits;
  private final NamedState lastChanges;

  /** A topic stays among these, as a record that went straight to it could overtake others. */
  private final NamedState orderedTopics;

  private final Map<String, Boolean> isOrdered = new HashMap<>();
  private final Set<SourceTable> seen = new HashSet<>();

  public ChangeOrder(TaskContext flow, int partition, TaskState state, Exits exits) {
    this.flow = flow;
    this.partition = partition;
    this.exits = exits;
    lastChanges = state.of(StateName.LAST_CHANGES);
    orderedTopics = state.of(StateName.ORDERED_TOPICS);
  }

  /** Learns from a table's first event which targets have other keys than its records. */
  public void observe(PlanRunner.Run run) {
    ChangeEvent event = run.change();
    StoredChange change = run.source().replayContext().change();
    if (event == null
        || change == null
        || event.operation() == null
        || flow.partitionsOf(run.source().topic()) < 2) {
      return;
    } else if (seen.size() > MOST_TABLES_REMEMBERED) {
      seen.clear();
    }
    if (seen.add(
        new SourceTable(run.version(), run.sourcePlace(), change.getTopic(), change.getTable()))) {
      ReadyVersion ready = run.runner().ready();
      Row row = requireNonNull(run.sourceRow());
      for (int target : ready.plan().targetsKeyedOtherwise(row.origin())) {
        for (String topic : ready.version().flow().targets().get(target).topics()) {
          orderedTopics.put(topic.getBytes(UTF_8), YES);
          isOrdered.put(topic, true);
        }
      }
    }
  }

  /** The row, or a reject in its place if it has to travel and is too large for that. */
  public InFlightRow fitted(InFlightRow row) {
    return row.source().replayContext().change() != null
            && row.result() instanceof RowResult.Refined refined
            && refined.outputs().stream().anyMatch(record -> concerns(row.source(), record))
        ? row.fitForTravel(flow.limits())
        : row;
  }

  /** Whether a record has to go through {@link #send}. */
  public boolean concerns(SourceRecord source, OutputRecord record) {
    StoredChange change = source.replayContext().change();
    return change != null && (change.getTime() > 0 || change.getLog() > 0) && isOrdered(record);
  }

  /**
   * A record for a table's sink, which keeps order only within a partition. Unlike the hash of a
   * key, its owner stays as the topic grows.
   */
  public OutputRecord placed(OutputRecord record) {
    return isOrdered(record)
        ? new OutputRecord(
            record.topic(),
            flow.ownerOf(requireNonNull(record.key())),
            record.key(),
            record.value(),
            record.headers(),
            record.timestamp())
        : record;
  }

  private boolean isOrdered(OutputRecord record) {
    return record.key() != null
        && isOrdered.computeIfAbsent(
            record.topic(), topic -> orderedTopics.get(topic.getBytes(UTF_8)) != null);
  }

  public void send(SourceRecord source, OutputRecord record) {
    StoredChange at = requireNonNull(source.replayContext().change());
    StoredKeyChange change =
        new StoredKeyChange(
            at.getTopic(),
            at.getTable(),
            partition,
            at.getTime(),
            at.getLog(),
            record.value() == null);
    OutputRecord timed =
        new OutputRecord(
            record.topic(),
            record.partition(),
            record.key(),
            record.value(),
            record.headers(),
            record.timestamp() < 0 ? source.timestamp() : record.timestamp());
    int owner = flow.ownerOf(requireNonNull(record.key()));
    if (owner == partition) {
      write(timed, change);
    } else {
      exits.toShuffle(
          MESSAGES.encode(new StoredOrderedOutput(ShuffleMessage.stored(timed), change)), owner);
    }
  }

  public void receive(byte[] message) {
    StoredOrderedOutput sent = MESSAGES.decode(message);
    write(ShuffleMessage.output(sent.getOutput()), sent.getChange());
  }

  private void write(OutputRecord record, StoredKeyChange change) {
    byte[] key = WrittenKeys.keyOf(record.topic(), requireNonNull(record.key()));
    byte[] last = lastChanges.get(key);
    if (last == null || !isOvertaken(change, CHANGES.decode(last))) {
      lastChanges.put(key, CHANGES.encode(change));
      exits.toTarget(record);
    }
  }

  /** One partition's events are in order as they come, and other tables' are in no order. */
  private static boolean isOvertaken(StoredKeyChange change, StoredKeyChange last) {
    if (change.getPartition() == last.getPartition()
        || change.getTopic() != last.getTopic()
        || change.getTable() != last.getTable()) {
      return false;
    }
    int order =
        new LogPosition(change.getTable(), change.getTime(), change.getLog())
            .compareInLog(new LogPosition(last.getTable(), last.getTime(), last.getLog()));
    // A change of primary key is a delete and an insert at one place in the log.
    return order < 0 || (order == 0 && change.getDeletes() && !last.getDeletes());
  }
}
