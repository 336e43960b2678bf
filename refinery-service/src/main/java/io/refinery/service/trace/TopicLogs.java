package io.refinery.service.trace;

import static java.util.Objects.requireNonNull;

import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.service.cluster.TopicReader;
import io.refinery.service.diff.SourceRecords;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One request's way to read topics. */
final class TopicLogs implements AutoCloseable {
  private final Cluster cluster;
  private final TopicReader reader;

  TopicLogs(Cluster cluster) {
    this.cluster = cluster;
    reader = new TopicReader(cluster);
  }

  @Nullable Topic find(String topic) {
    return cluster.find(topic);
  }

  Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec spec) {
    return cluster.offsets(partitions, spec);
  }

  long end(TopicPartition partition) {
    return requireNonNull(offsets(List.of(partition), OffsetSpec.latest()).get(partition));
  }

  /** Null if it has expired, was compacted or aborted, or is a transaction's marker. */
  @Nullable SourceRecord at(Position position) {
    List<SourceRecord> found = new ArrayList<>(1);
    read(position.topicPartition(), position.offset(), position.offset() + 1, found::add);
    return found.isEmpty() ? null : found.get(0);
  }

  void read(TopicPartition partition, long from, long to, Predicate<SourceRecord> wantsMore) {
    reader.read(partition, from, to, each -> wantsMore.test(SourceRecords.of(each, 1)));
  }

  @Override
  public void close() {
    reader.close();
  }
}
