package io.refinery.stream.kafka;

import io.refinery.stream.kafka.topic.Topic;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.ledger.Positions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * The topics that a flow's application reads, once they are all there.
 *
 * @param starts where the flow began in each of the source's partitions; later ones begin at 0
 * @param ownTopics the ids of the flow's own topics, by name
 * @param earlyTargets the ids of the targets that release 0.1 wrote, whose keys must stay in place
 */
record TopicLayout(
    Topic source,
    Topic shuffle,
    Topic ledger,
    int keySpread,
    List<Long> starts,
    Map<String, String> ownTopics,
    Set<String> earlyTargets) {
  static long offsetIn(List<Long> offsets, int partition) {
    return partition < offsets.size() ? offsets.get(partition) : 0;
  }

  long startOf(int partition) {
    return offsetIn(starts, partition);
  }

  /** The same, with the source's present settings. */
  TopicLayout with(Topic sameSource) {
    return new TopicLayout(sameSource, shuffle, ledger, keySpread, starts, ownTopics, earlyTargets);
  }

  boolean fits(Topic topic) {
    return source.id().equals(topic.id()) && source.partitions() == topic.partitions();
  }

  /** The next offset to read in each of the source's partitions. */
  Map<TopicPartition, Long> sourceOffsets(Positions positions) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (TopicPartition each : source.allPartitions()) {
      offsets.put(each, positions.next(source.id(), each.partition(), startOf(each.partition())));
    }
    return offsets;
  }

  Map<TopicPartition, Long> shuffleOffsets(Positions positions) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (TopicPartition each : shuffle.allPartitions()) {
      offsets.put(each, positions.next(Ledger.SHUFFLE, each.partition(), 0));
    }
    return offsets;
  }
}
