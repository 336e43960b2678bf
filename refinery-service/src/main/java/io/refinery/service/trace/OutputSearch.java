package io.refinery.service.trace;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/**
 * Looks in some topics for what was written of one record. Outputs keep their record's timestamp
 * and their partition's order, so it reads from that time until a later record's output comes.
 */
final class OutputSearch {
  private final TopicLogs logs;
  private final Position origin;
  private final int firstVersion;
  private final boolean mayComeLater;
  private final List<WrittenRecord> found = new ArrayList<>();
  private long recordsLeft = Limits.TRACE_OUTPUT_RECORDS;
  private long bytesLeft = Limits.TRACE_OUTPUT_BYTES;
  private boolean isComplete = true;

  /** What comes later, as a replay's output does, is sought to the end of the topic. */
  OutputSearch(TopicLogs logs, Position origin, int firstVersion, boolean mayComeLater) {
    this.logs = logs;
    this.origin = origin;
    this.firstVersion = firstVersion;
    this.mayComeLater = mayComeLater;
  }

  List<WrittenRecord> found() {
    return found;
  }

  /** Whether what it has not found was never written. */
  boolean isComplete() {
    return isComplete;
  }

  void leaveOut() {
    isComplete = false;
  }

  /** Begins at a timestamp, or with a negative one at the start. */
  void search(String name, long since) {
    Topic topic = logs.find(name);
    if (topic == null) {
      isComplete = false;
      return;
    }
    List<TopicPartition> partitions = new ArrayList<>(topic.allPartitions());
    // Most outputs stay with their source's partition, which so gets half of what may be read.
    Collections.swap(partitions, 0, origin.partition() % partitions.size());
    Map<TopicPartition, Long> starts = logs.offsets(partitions, OffsetSpec.earliest());
    Map<TopicPartition, Long> ends = logs.offsets(partitions, OffsetSpec.latest());
    Map<TopicPartition, Long> firsts =
        since < 0 ? starts : logs.offsets(partitions, OffsetSpec.forTimestamp(since));
    // A topic that was made again, or has lost its past, proves nothing by what it lacks.
    boolean reachesBack = false;
    for (int place = 0; place < partitions.size(); place++) {
      TopicPartition partition = partitions.get(place);
      long start = requireNonNull(starts.get(partition));
      long end = requireNonNull(ends.get(partition));
      long first = requireNonNull(firsts.get(partition));
      long from = first < 0 ? end : first;
      Scan scan = new Scan(place == 0 ? 2 : partitions.size() - place);
      logs.read(partition, from, end, scan);
      reachesBack |= from > start || scan.sawEarlier;
      isComplete &= from > start || start == 0 || scan.sawEarlier;
    }
    isComplete &= reachesBack && !topic.hasPolicy(TopicConfig.CLEANUP_POLICY_COMPACT);
  }

  /** One partition's share of the search. */
  private final class Scan implements Predicate<SourceRecord> {
    private final long leaveRecords;
    private final long leaveBytes;
    private boolean sawEarlier;

    Scan(int shares) {
      leaveRecords = recordsLeft - recordsLeft / shares;
      leaveBytes = bytesLeft - bytesLeft / shares;
    }

    @Override
    public boolean test(SourceRecord record) {
      WrittenRecord output = new WrittenRecord(record);
      Position from = output.origin();
      if (from == null) {
        isComplete &= output.version() == 0;
      } else if (from.equals(origin)) {
        if (found.size() < Limits.TRACE_STEPS) {
          found.add(output);
        }
      } else if (from.topicPartition().equals(origin.topicPartition())) {
        sawEarlier |= from.offset() < origin.offset();
        if (from.offset() > origin.offset() && output.version() >= firstVersion && !mayComeLater) {
          return false;
        }
      }
      bytesLeft -= TopicConstraints.sizeOf(record.key(), record.value(), record.headers());
      boolean hasRoom = --recordsLeft > leaveRecords && bytesLeft > leaveBytes;
      isComplete &= hasRoom;
      return hasRoom;
    }
  }
}
