package io.refinery.stream.kafka;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.stream.StoredSetup;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.version.FlowVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates and removes flows' own topics. */
final class TopicLayouts {
  private final Cluster cluster;
  private final FlowSetups setups;

  TopicLayouts(Cluster cluster, FlowSetups setups) {
    this.cluster = cluster;
    this.setups = setups;
  }

  /** A flow that has the topics for state keeps them, whether it needs them now or not. */
  TopicLayout prepare(FlowTopics topics, SourceTopics sources, boolean needsState) {
    StoredSetup begun = setups.update(topics, setup -> begin(setup, sources));
    requireOwnTopics(idsOf(topics.internal(), begun));
    // Kafka Streams wants a changelog partition for each task, and no task may go while it has
    // state.
    int tasks = Math.max(begun.getKeySpread(), sources.mostPartitions());
    Map<String, Topic> own = new HashMap<>();
    Map<String, String> ids = new HashMap<>();
    boolean hasState = needsState || !cluster.ids(List.of(topics.state())).isEmpty();
    for (String name : hasState ? topics.internal() : topics.withoutState()) {
      Topic topic = cluster.growOrCreate(name, tasks, topics.settingsOf(name));
      tasks = topic.partitions();
      own.put(name, topic);
      ids.put(name, topic.id());
    }
    noteOwnTopics(topics, ids);
    return new TopicLayout(
        sources,
        own.get(topics.shuffle()),
        requireNonNull(own.get(topics.ledger())),
        begun.getKeySpread(),
        (int) own.values().stream().mapToLong(topic -> topic.maxBytes()).min().orElseThrow(),
        Map.copyOf(begun.getStarts()),
        ids,
        Set.copyOf(requireNonNull(begun.getEarlyTargets())));
  }

  /** The layout of the sources that a flow which has run still has, or null if there are none. */
  @Nullable TopicLayout ofTheRest(FlowTopics topics, SourceTopics found) {
    int count = found.all().size();
    return count == 0 || count > Limits.SOURCE_TOPICS || setups.recent(topics).getKeySpread() == 0
        ? null
        : prepare(topics, found, false);
  }

  /** A sink's destination remembers offsets of its topic, so no namesake can stand in for that. */
  void requireSinkTopics(FlowTopics topics, FlowVersion version) {
    List<String> sinks =
        version.flow().targets().stream()
            .filter(Target::hasSink)
            .map(target -> requireNonNull(target.topic()))
            .toList();
    if (!sinks.isEmpty()) {
      Map<String, String> known = idsOf(sinks, setups.recent(topics));
      requireOwnTopics(known);
      if (known.size() < sinks.size()) {
        noteOwnTopics(topics, cluster.ids(sinks));
      }
    }
  }

  private void noteOwnTopics(FlowTopics topics, Map<String, String> ids) {
    setups.update(topics, setup -> StoredSetup.newBuilder(setup).setOwnTopics(ids).build());
  }

  private static Map<String, String> idsOf(List<String> names, StoredSetup setup) {
    Map<String, String> ids = new HashMap<>(setup.getOwnTopics());
    ids.keySet().retainAll(names);
    return ids;
  }

  /** With empty ones in their place, a flow would read its source again or forget its state. */
  void requireOwnTopics(Map<String, String> ids) {
    Map<String, String> found = cluster.ids(ids.keySet());
    List<String> gone =
        ids.entrySet().stream()
            .filter(own -> !own.getValue().equals(found.get(own.getKey())))
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    if (!gone.isEmpty()) {
      throw NotReadyException.forGood(
          "the flow cannot go on where it stood, as someone deleted "
              + String.join(", ", gone)
              + "; delete the flow, and publish it with the start from which it should go on");
    }
  }

  void remove(FlowTopics topics) {
    topics.internal().forEach(cluster::deleteTopic);
    setups.remove(topics);
  }

  private static StoredSetup begin(StoredSetup setup, SourceTopics sources) {
    return StoredSetup.newBuilder(setup)
        .setKeySpread(sources.mostPartitions())
        .setEarlyTargets(List.of())
        .build();
  }
}
