package io.refinery.service.stream;

import io.refinery.service.stream.ledger.Ledger;
import io.refinery.service.stream.ledger.Positions;
import io.refinery.service.stream.topic.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * The topics that a flow's application reads, once they are all there.
 *
 * @param starts where the flow began in each of the source's partitions; later ones begin at 0
 */
record Layout(Topic source, Topic shuffle, Topic ledger, int keySpread, List<Long> starts) {
  boolean fits(Topic topic) {
    return source.id().equals(topic.id()) && source.partitions() == topic.partitions();
  }

  /** The offset after the last source record that was read. */
  Map<TopicPartition, Long> sourceOffsets(Positions positions) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (TopicPartition each : source.allPartitions()) {
      long start = each.partition() < starts.size() ? starts.get(each.partition()) : 0;
      offsets.put(
          each, positions.of(each.partition()).getOffsets().getOrDefault(source.id(), start));
    }
    return offsets;
  }

  Map<TopicPartition, Long> shuffleOffsets(Positions positions) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (TopicPartition each : shuffle.allPartitions()) {
      offsets.put(
          each, positions.of(each.partition()).getOffsets().getOrDefault(Ledger.SHUFFLE, 0L));
    }
    return offsets;
  }
}
