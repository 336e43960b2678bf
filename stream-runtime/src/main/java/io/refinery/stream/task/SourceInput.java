package io.refinery.stream.task;

import static java.util.Objects.requireNonNull;

import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.replay.Rewind;
import io.refinery.stream.state.TaskState;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts in what a task reads from its partition of each source topic, once for each source. */
final class SourceInput {
  private final Supervision supervision;
  private final int partition;
  private final int mostBytes;
  private final Ledger ledger;
  private final Map<String, Partition> partitions = new HashMap<>();

  private static final class Partition {
    final SourceTopic topic;
    final Rewind rewind;
    int version;
    List<String> sources = List.of();

    Partition(SourceTopic topic, Rewind rewind) {
      this.topic = topic;
      this.rewind = rewind;
    }
  }

  SourceInput(TaskContext flow, int partition, TaskState state, Ledger ledger) {
    supervision = flow.supervision();
    this.partition = partition;
    mostBytes = flow.limits().record();
    this.ledger = ledger;
    for (SourceTopic topic : flow.topicsOf(partition)) {
      partitions.put(
          topic.name(),
          new Partition(topic, new Rewind(supervision, topic, partition, state, ledger)));
    }
  }

  /** The record as each source of its topic has it. There are none if it is to be passed over. */
  List<SourceRecord> admit(
      String topic,
      long offset,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> fetched) {
    Partition from = requireNonNull(partitions.get(topic));
    List<Header> headers = from.rewind.admit(fetched);
    if (headers == null) {
      return List.of();
    }
    ledger.moveTo(from.topic.id(), offset + 1);
    long size = TopicConstraints.sizeOf(key, value, headers);
    List<String> sources = sourcesOf(from);
    List<SourceRecord> records = new ArrayList<>(sources.size());
    for (int i = 0; i < sources.size(); i++) {
      String source = sources.get(i);
      if (!from.topic.precedesStartOf(source, partition, offset) || from.rewind.hasHappened()) {
        SourceRecord record =
            new SourceRecord(
                source,
                from.topic.name(),
                partition,
                offset,
                ledger.admit(source),
                timestamp,
                key,
                value,
                headers,
                0,
                ReplayContext.NONE);
        records.add(size > mostBytes ? record.withoutContents(size) : record);
      }
    }
    return records;
  }

  /** Goes on at an offset without reading a record. */
  void jump(String topic, long to, long missed, List<Header> fetched) {
    Partition from = requireNonNull(partitions.get(topic));
    if (from.rewind.admit(fetched) != null) {
      ledger.moveTo(from.topic.id(), to);
      sourcesOf(from).forEach(source -> ledger.missed(source, missed));
    }
  }

  /** A version takes over with this record. */
  void reachVersion(int version, SourceRecord first) {
    Partition from = partitions.get(first.topic());
    if (from == null || first.replayContext().isReplay()) {
      ledger.reachVersion(version);
    } else {
      ledger.reachVersion(version, from.topic.id(), first);
    }
  }

  Rewind.@Nullable Seek seekDue(String topic) {
    return requireNonNull(partitions.get(topic)).rewind.due();
  }

  /** Whether the datasets have all that came before the record, if its topic is still read. */
  boolean hasRowsFor(SourceRecord record) {
    Partition from = partitions.get(record.topic());
    return from == null || supervision.hasRowsFor(from.topic, partition, record.offset());
  }

  /** See {@link Rewind#bringsBack}. */
  boolean bringsBack(SourceRecord record) {
    Partition from = partitions.get(record.topic());
    return from != null && from.rewind.bringsBack(record);
  }

  boolean hasBroughtBack(SourceRecord record) {
    Partition from = partitions.get(record.topic());
    return from != null && from.rewind.hasBroughtBack(record);
  }

  /** An edit that drops a topic stops the task first, so a version always has a source for it. */
  private List<String> sourcesOf(Partition from) {
    FlowVersion version = supervision.newest().version();
    if (from.version != version.number()) {
      from.version = version.number();
      from.sources = version.sourcesOf(from.topic.name()).stream().map(StreamSource::name).toList();
    }
    if (from.sources.isEmpty()) {
      throw new IllegalStateException(
          "version " + from.version + " does not read " + from.topic.name());
    }
    return from.sources;
  }
}
