package io.refinery.stream.kafka;

import io.refinery.stream.ledger.Positions;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;

/**
 * For each source partition, a time by the clock such that all that was in it then has come to its
 * end. An empty partition has one while the others still have a backlog.
 */
final class PartitionProgress {
  private final Map<String, Long> caughtUpTo = new ConcurrentHashMap<>();
  private final Map<TopicPartition, Milestone> milestones = new HashMap<>();

  /** The partition was read to its end at this time, when its task had read so many records. */
  private record Milestone(long time, long read) {}

  long caughtUpTo(String topic, int partition) {
    return caughtUpTo.getOrDefault(nameOf(topic, partition), 0L);
  }

  /** Those that are further than the whole flow, for other instances. */
  Map<String, Long> past(long flowCaughtUpTo) {
    caughtUpTo.values().removeIf(time -> time <= flowCaughtUpTo);
    return Map.copyOf(caughtUpTo);
  }

  void adopt(Map<String, Long> published) {
    published.forEach((partition, time) -> caughtUpTo.merge(partition, time, Math::max));
  }

  /** The ends were asked for no earlier than this time. */
  void see(
      long time,
      Map<TopicPartition, Long> unread,
      Map<TopicPartition, Long> ends,
      Positions positions) {
    milestones.keySet().retainAll(ends.keySet());
    ends.forEach(
        (each, end) -> {
          if (unread.getOrDefault(each, 0L) >= end) {
            milestones.putIfAbsent(
                each, new Milestone(time, positions.of(each.partition()).getRead()));
          }
          Milestone next = milestones.get(each);
          if (next != null && positions.ended(each.partition()) >= next.read) {
            caughtUpTo.merge(nameOf(each.topic(), each.partition()), next.time, Math::max);
            milestones.remove(each);
          }
        });
  }

  private static String nameOf(String topic, int partition) {
    return topic + "/" + partition;
  }
}
