package io.refinery.stream.kafka;

import io.refinery.contracts.stored.stream.StoredSetup;
import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Fills in what release 0.1 left out of a flow's setup, before the flow reads its topics. That is
 * one record, so a process that is killed has written all of it or none.
 */
record SetupMigration(Cluster cluster) {
  /** Whether it lacks its offsets, as the start of a flow that began at the beginning did. */
  static boolean isDue(StoredStart start) {
    return start.getTopicId() != null && start.getOffsets().isEmpty();
  }

  StoredSetup apply(StoredSetup setup, Deployment flow, SourceTopics sources) {
    StoredSetup.Builder next = StoredSetup.newBuilder(setup).setStarts(beginnings(setup, sources));
    if (setup.getKeySpread() > 0 && setup.getEarlyTargets() == null) {
      next.setEarlyTargets(targetIds(flow));
    }
    return next.build();
  }

  /** Nothing says whether the flow has read what has expired, so none of that counts as missed. */
  private Map<String, StoredStart> beginnings(StoredSetup setup, SourceTopics sources) {
    Map<String, StoredStart> starts = new HashMap<>(setup.getStarts());
    for (Topic topic : sources.all()) {
      StoredStart old = setup.getStarts().get(topic.name());
      if (old != null && isDue(old) && topic.id().equals(old.getTopicId())) {
        Map<TopicPartition, Long> first =
            cluster.offsets(topic.allPartitions(), OffsetSpec.earliest());
        List<Long> offsets = topic.allPartitions().stream().map(first::get).toList();
        starts.put(topic.name(), new StoredStart(topic.id(), offsets, Map.of()));
      }
    }
    return starts;
  }

  private List<String> targetIds(Deployment flow) {
    List<String> names =
        flow.versions().stream()
            .flatMap(version -> version.flow().targets().stream())
            .flatMap(target -> target.topics().stream())
            .distinct()
            .toList();
    return List.copyOf(cluster.ids(names).values());
  }
}
