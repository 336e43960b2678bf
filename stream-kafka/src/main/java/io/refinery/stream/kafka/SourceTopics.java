package io.refinery.stream.kafka;

import com.google.re2j.Pattern;
import io.refinery.contracts.Limits;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.Subscription;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a version's sources come to, as the cluster has them now.
 *
 * @param readers the sources of each topic, by its name; a named one is here even if it is missing
 * @param lack what the flow has to wait for, if anything
 */
record SourceTopics(
    List<Topic> all, Map<String, List<StreamSource>> readers, @Nullable String lack) {
  static SourceTopics find(Cluster cluster, Deployment flow) {
    List<StreamSource> sources = flow.newest().sources();
    Set<String> matchable = new HashSet<>();
    if (sources.stream().anyMatch(source -> source.subscription().pattern() != null)) {
      matchable.addAll(cluster.topicNames());
      // A target that an edit has dropped still holds the flow's own output.
      flow.versions()
          .forEach(
              version ->
                  version
                      .flow()
                      .targets()
                      .forEach(target -> target.topics().forEach(matchable::remove)));
    }
    Map<String, List<StreamSource>> readers = new LinkedHashMap<>();
    for (StreamSource source : sources) {
      for (String topic : source.subscription().among(() -> matchable)) {
        readers.computeIfAbsent(topic, first -> new ArrayList<>()).add(source);
      }
    }
    Map<String, Topic> found = cluster.findAll(readers.keySet());
    List<Topic> all = readers.keySet().stream().map(found::get).filter(Objects::nonNull).toList();
    return new SourceTopics(
        all,
        readers,
        sources.stream()
            .map(source -> lackOf(source.subscription(), found.keySet(), all))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null));
  }

  private static @Nullable String lackOf(
      Subscription wanted, Set<String> existing, List<Topic> all) {
    Pattern pattern = wanted.pattern();
    if (pattern == null) {
      return wanted.topics().stream()
          .filter(topic -> !existing.contains(topic))
          .findFirst()
          .map(topic -> "the topic \"" + topic + "\" does not exist yet")
          .orElse(null);
    } else if (all.size() > Limits.SOURCE_TOPICS) {
      return "the sources come to %d topics, and the limit is %d; narrow the pattern %s"
          .formatted(all.size(), Limits.SOURCE_TOPICS, pattern.pattern());
    }
    return existing.stream().anyMatch(wanted::includes)
        ? null
        : "no topic matches \"" + pattern.pattern() + "\" yet";
  }

  boolean has(String topicId) {
    return all.stream().anyMatch(topic -> topic.id().equals(topicId));
  }

  List<StreamSource> readersOf(String topic) {
    return readers.getOrDefault(topic, List.of());
  }

  List<String> namesOfReaders(String topic) {
    return readersOf(topic).stream().map(StreamSource::name).toList();
  }

  /**
   * The topics of some of the sources, which may be of an earlier version; all if those are gone.
   */
  List<Topic> of(List<StreamSource> sources) {
    List<Topic> own =
        all.stream()
            .filter(topic -> sources.stream().anyMatch(source -> source.reads(topic.name())))
            .toList();
    return own.isEmpty() ? all : own;
  }

  List<TopicPartition> allPartitions() {
    return all.stream().flatMap(topic -> topic.allPartitions().stream()).toList();
  }

  int mostPartitions() {
    return all.stream().mapToInt(Topic::partitions).max().orElse(0);
  }

  /** Whether an application that reads these topics could read the others as it is. */
  boolean fits(SourceTopics other) {
    return sizes().equals(other.sizes());
  }

  private Map<String, Integer> sizes() {
    return all.stream().collect(Collectors.toMap(Topic::id, Topic::partitions));
  }
}
