package io.refinery.stream.kafka;

import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** Finds the part of a topic that its retention takes next: the last quarter of the way. */
final class RetentionRisk {
  private static final int PARTS = 4;

  private RetentionRisk() {}

  /** The offset in each partition before which records are about to expire. */
  static Map<TopicPartition, Long> horizon(
      Cluster cluster,
      Topic topic,
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> ends,
      long now) {
    Map<TopicPartition, Long> horizon = new HashMap<>();
    OptionalLong retention = topic.retentionMillis();
    if (retention.isPresent()) {
      long time = Math.max(0, now - retention.getAsLong() / PARTS * (PARTS - 1));
      cluster
          .offsets(starts.keySet(), OffsetSpec.forTimestamp(time))
          .forEach((each, at) -> horizon.put(each, at < 0 ? ends.getOrDefault(each, 0L) : at));
    }
    if (topic.isBoundedBySize()) {
      // Only an operator may ask for a log's size. One that has been cut is taken to be full.
      starts.forEach(
          (each, start) -> {
            long oldest = start + (ends.getOrDefault(each, start) - start) / PARTS;
            horizon.merge(each, start == 0 ? 0 : oldest, Math::max);
          });
    }
    return horizon;
  }
}
