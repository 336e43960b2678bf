package io.refinery.stream.kafka;

import static java.util.Objects.requireNonNull;

import io.refinery.service.cluster.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/**
 * Where each partition of a flow's sources was last seen to end. Once a topic is deleted, nothing
 * else tells how much went with it.
 */
record SourceEnds(Map<String, List<Long>> byTopicId) {
  static final SourceEnds NONE = new SourceEnds(Map.of());

  static SourceEnds of(SourceTopics sources, Map<TopicPartition, Long> ends) {
    Map<String, List<Long>> all = new HashMap<>();
    for (Topic topic : sources.all()) {
      all.put(
          topic.id(),
          topic.allPartitions().stream().map(each -> requireNonNull(ends.get(each))).toList());
    }
    return new SourceEnds(all);
  }

  static List<Long> furthest(List<Long> one, List<Long> other) {
    return IntStream.range(0, Math.max(one.size(), other.size()))
        .mapToObj(p -> Math.max(TopicLayout.offsetIn(one, p), TopicLayout.offsetIn(other, p)))
        .toList();
  }

  List<Long> of(String topicId) {
    return byTopicId.getOrDefault(topicId, List.of());
  }

  /** With what another instance has seen, earlier or later. */
  SourceEnds and(SourceEnds other) {
    Map<String, List<Long>> all = new HashMap<>(byTopicId);
    other.byTopicId.forEach((id, ends) -> all.merge(id, ends, SourceEnds::furthest));
    return new SourceEnds(all);
  }

  SourceEnds within(SourceTopics sources) {
    Map<String, List<Long>> kept = new HashMap<>(byTopicId);
    kept.keySet().removeIf(id -> !sources.has(id));
    return new SourceEnds(kept);
  }
}
