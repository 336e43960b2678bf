package io.refinery.service.flow;

import io.refinery.contracts.Topics;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.EntryKind;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.util.List;
import java.util.stream.Stream;

/** The topics that hold a flow's rejects: one for each name that it has had. */
public final class RejectsTopics {
  private RejectsTopics() {}

  public static List<String> of(String name, Catalog catalog) {
    StoredFlow flow = catalog.find(EntryKind.FLOW, name);
    return flow == null
        ? List.of(Topics.rejects(name))
        : Stream.concat(Stream.of(FlowTopics.of(flow).rejects()), former(flow, catalog))
            .distinct()
            .toList();
  }

  /** Notes the topic that the flow has had until now. */
  static void remember(StoredFlow flow, StoredVersion latest, CatalogChanges changes) {
    String topic = FlowTopics.of(flow).rejects();
    changes.put(
        EntryKind.FORMER_REJECTS,
        flow.getIncarnation() + "/" + topic,
        new TopicUse(topic, latest.getSources().get(0).getFormat()));
  }

  static void forget(StoredFlow flow, CatalogChanges changes) {
    former(flow, changes.catalog())
        .forEach(
            topic -> changes.remove(EntryKind.FORMER_REJECTS, flow.getIncarnation() + "/" + topic));
  }

  private static Stream<String> former(StoredFlow flow, Catalog catalog) {
    return catalog.startingWith(EntryKind.FORMER_REJECTS, flow.getIncarnation() + "/").stream()
        .map(TopicUse::getTopic);
  }
}
