package io.refinery.service.sink;

import io.refinery.contracts.Sinks;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.kafka.topic.BacklogFinder;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far sinks have got, by the offsets that their consumer groups have committed. */
final class SinkOffsets {
  /**
   * What a sink has yet to write.
   *
   * @param written the offsets before which it needs nothing any more
   * @param waitingFor what one of its tasks waits for, if it has said so
   */
  record Backlog(
      int partitions, long rows, Map<TopicPartition, Long> written, @Nullable String waitingFor) {}

  private final Cluster cluster;
  private final BacklogFinder unread;

  SinkOffsets(Cluster cluster, TopicReader reader) {
    this.cluster = cluster;
    unread = new BacklogFinder(reader);
  }

  /** Null until the flow has made the sink's topic. */
  synchronized @Nullable Backlog of(String sink) {
    Topic topic = cluster.find(sink);
    if (topic == null) {
      return null;
    }
    Map<TopicPartition, Long> written = new HashMap<>();
    String waitingFor = null;
    for (Map.Entry<TopicPartition, OffsetAndMetadata> each :
        cluster.committed(Sink.groupOf(sink)).entrySet()) {
      written.put(each.getKey(), each.getValue().offset());
      if (each.getValue().metadata().startsWith(Sinks.WAITING)) {
        waitingFor = each.getValue().metadata().substring(Sinks.WAITING.length());
      }
    }
    long rows = 0;
    for (Map.Entry<TopicPartition, Long> end :
        cluster.offsets(topic.allPartitions(), OffsetSpec.latest()).entrySet()) {
      long next =
          unread.first(end.getKey(), written.getOrDefault(end.getKey(), 0L), end.getValue());
      rows += Math.max(0, end.getValue() - next);
    }
    return new Backlog(topic.partitions(), rows, written, waitingFor);
  }
}
