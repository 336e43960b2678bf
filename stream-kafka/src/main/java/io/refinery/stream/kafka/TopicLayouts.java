package io.refinery.stream.kafka;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.flow.Start;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.stream.StoredLoss;
import io.refinery.contracts.stored.stream.StoredSetup;
import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.stream.context.ReprocessingRange;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.StreamAdmin;
import io.refinery.stream.kafka.topic.Topic;
import io.refinery.stream.version.FlowVersion;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Creates and removes flows' own topics, and settles where each flow begins. */
final class TopicLayouts {
  private final StreamAdmin cluster;
  private final FlowSetups setups;

  TopicLayouts(StreamAdmin cluster, FlowSetups setups) {
    this.cluster = cluster;
    this.setups = setups;
  }

  /** All that a missing topic will hold comes after the flow's start, so even latest reads it. */
  void noteMissing(FlowTopics topics, FlowVersion version) {
    Map<String, StoredStart> none = Map.of(version.sourceTopic(), new StoredStart(null, List.of()));
    setups.update(topics, setup -> StoredSetup.newBuilder(setup).setStarts(none).build());
  }

  /** The source was deleted, and these are the last ends that it was seen to have. */
  void noteDeleted(FlowTopics topics, TopicLayout layout, List<Long> ends) {
    Map<String, StoredLoss> loss =
        Map.of(layout.source().id(), new StoredLoss(layout.starts(), ends));
    setups.update(topics, setup -> StoredSetup.newBuilder(setup).setLosses(loss).build());
  }

  TopicLayout prepare(FlowTopics topics, Deployment flow, Topic source) {
    StoredSetup begun = setups.update(topics, setup -> begin(setup, flow, source));
    requireOwnTopics(idsOf(topics.internal(), begun));
    // Kafka Streams wants a changelog partition for each task, and no task may go while it has
    // state.
    int tasks = Math.max(begun.getKeySpread(), source.partitions());
    Map<String, Topic> own = new HashMap<>();
    Map<String, String> ids = new HashMap<>();
    for (String name : topics.internal()) {
      Topic topic = cluster.growOrCreate(name, tasks, topics.settingsOf(name));
      tasks = topic.partitions();
      own.put(name, topic);
      ids.put(name, topic.id());
    }
    noteOwnTopics(topics, ids);
    return new TopicLayout(
        source,
        requireNonNull(own.get(topics.shuffle())),
        requireNonNull(own.get(topics.ledger())),
        begun.getKeySpread(),
        List.copyOf(requireNonNull(begun.getStarts().get(source.name())).getOffsets()),
        ids,
        Set.copyOf(requireNonNull(begun.getEarlyTargets())));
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

  ReprocessingRange history(TopicLayout layout, StoredReprocessing asked) {
    OffsetSpec from =
        asked.getSince() == 0 ? OffsetSpec.earliest() : OffsetSpec.forTimestamp(asked.getSince());
    Map<Integer, Long> offsets = new HashMap<>();
    cluster
        .offsets(layout.source().allPartitions(), from)
        .forEach((each, offset) -> offsets.put(each.partition(), offset));
    offsets.values().removeIf(offset -> offset < 0);
    return new ReprocessingRange(asked.getVersion(), offsets, layout.starts());
  }

  void remove(FlowTopics topics) {
    topics.internal().forEach(cluster::deleteTopic);
    setups.remove(topics);
  }

  private StoredSetup begin(StoredSetup setup, Deployment flow, Topic source) {
    StoredSetup.Builder next = StoredSetup.newBuilder(setup).setKeySpread(source.partitions());
    if (setup.getEarlyTargets() == null) {
      next.setEarlyTargets(setup.getKeySpread() == 0 ? List.of() : targetIds(flow));
    }
    StoredStart known = setup.getStarts().get(source.name());
    if (known == null || !source.id().equals(known.getTopicId()) || known.getOffsets().isEmpty()) {
      List<Long> offsets = startIn(source, flow.newest().flow().source().start(), known);
      next.setStarts(Map.of(source.name(), new StoredStart(source.id(), offsets)));
    }
    return next.build();
  }

  private List<String> targetIds(Deployment flow) {
    List<String> names =
        flow.versions().stream()
            .flatMap(version -> version.flow().targets().stream())
            .map(target -> requireNonNull(target.topic()))
            .distinct()
            .toList();
    return List.copyOf(cluster.ids(names).values());
  }

  /** What has expired before these offsets was never the flow's to read, and so is not missed. */
  private List<Long> startIn(Topic source, Start start, @Nullable StoredStart known) {
    List<TopicPartition> partitions = source.allPartitions();
    // Release 0.1 stored no offsets for a flow that began at the beginning.
    boolean begun = known != null && source.id().equals(known.getTopicId());
    if (!begun && known != null && !(start instanceof Start.At)) {
      return Collections.nCopies(partitions.size(), 0L);
    }
    boolean fromBeginning = begun || start instanceof Start.Earliest;
    Map<TopicPartition, Long> offsets =
        cluster.offsets(partitions, fromBeginning ? OffsetSpec.earliest() : OffsetSpec.latest());
    if (!fromBeginning && start instanceof Start.At at) {
      OffsetSpec time = OffsetSpec.forTimestamp(Math.max(0, at.time().toEpochMilli()));
      Map<TopicPartition, Long> found = cluster.offsets(partitions, time);
      found.values().removeIf(offset -> offset < 0);
      offsets.putAll(found);
    }
    return partitions.stream().map(offsets::get).toList();
  }
}
