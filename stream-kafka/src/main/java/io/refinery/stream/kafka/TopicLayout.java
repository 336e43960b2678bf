package io.refinery.stream.kafka;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.ledger.Positions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a flow's application reads, once they are all there.
 *
 * @param shuffle null for a flow that has never had state
 * @param recordBytes the largest record that all the flow's own topics take
 * @param starts where the flow began in each topic; partitions that came later begin at 0
 * @param ownTopics the ids of the flow's own topics, by name
 * @param earlyTargets the ids of the targets that release 0.1 wrote, whose keys must stay in place
 */
record TopicLayout(
    SourceTopics sources,
    @Nullable Topic shuffle,
    Topic ledger,
    int keySpread,
    int recordBytes,
    Map<String, StoredStart> starts,
    Map<String, String> ownTopics,
    Set<String> earlyTargets) {
  static long offsetIn(List<Long> offsets, int partition) {
    return partition < offsets.size() ? offsets.get(partition) : 0;
  }

  boolean hasState() {
    return shuffle != null;
  }

  List<Long> startsOf(String topic) {
    return requireNonNull(starts.get(topic)).getOffsets();
  }

  long startOf(TopicPartition source) {
    return offsetIn(startsOf(source.topic()), source.partition());
  }

  /** The topics as the tasks see them. */
  List<SourceTopic> sourcesOfTasks() {
    return sources.all().stream()
        .map(
            topic ->
                new SourceTopic(
                    topic.name(),
                    topic.id(),
                    topic.partitions(),
                    requireNonNull(starts.get(topic.name())).getLater()))
        .toList();
  }

  /** The same, with the sources' present names and settings. */
  TopicLayout with(SourceTopics sameTopics) {
    return new TopicLayout(
        sameTopics, shuffle, ledger, keySpread, recordBytes, starts, ownTopics, earlyTargets);
  }

  /** The next offset to read in each of the sources' partitions. */
  Map<TopicPartition, Long> sourceOffsets(Positions positions) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (Topic source : sources.all()) {
      for (TopicPartition each : source.allPartitions()) {
        offsets.put(each, positions.next(source.id(), each.partition(), startOf(each)));
      }
    }
    return offsets;
  }

  Map<TopicPartition, Long> shuffleOffsets(Positions positions) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (TopicPartition each :
        shuffle == null ? List.<TopicPartition>of() : shuffle.allPartitions()) {
      offsets.put(each, positions.next(Ledger.SHUFFLE, each.partition(), 0));
    }
    return offsets;
  }
}
