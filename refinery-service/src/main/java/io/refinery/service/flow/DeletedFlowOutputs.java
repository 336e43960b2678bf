package io.refinery.service.flow;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredDelivery;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** Remembers what deleted flows wrote where, so that no new flow writes it again unasked. */
record DeletedFlowOutputs(Cluster cluster) {
  /** Notes every way from a source to a target that the flow has had. */
  void remember(String flow, CatalogChanges changes) {
    Map<String, StoredVersion> sources = new HashMap<>();
    Map<String, String> targets = new HashMap<>();
    for (StoredVersion version : changes.catalog().versions(flow)) {
      for (TopicUse target : version.getTargets()) {
        sources.put(keyOf(version, target), version);
        targets.put(keyOf(version, target), target.getTopic());
      }
    }
    sources.forEach(
        (key, version) -> {
          String sourceId = idOf(version.getSource().getTopic());
          String target = requireNonNull(targets.get(key));
          if (sourceId != null) {
            changes.put(
                EntryKind.DELIVERY,
                key,
                new StoredDelivery(
                    flow, changes.now(), sourceId, Topics.isSink(target) ? null : idOf(target)));
          }
        });
  }

  /** Refuses a version that would read a source anew, into a target that has those records. */
  void requireNoRepeat(Flow flow, StoredVersion version, Catalog catalog) {
    String source = version.getSource().getTopic();
    Start start = flow.source().start();
    if (start instanceof Start.Latest
        || catalog.versions(flow.name()).stream()
            .anyMatch(earlier -> earlier.getSource().getTopic().equals(source))) {
      return;
    }
    for (int place = 0; place < version.getTargets().size(); place++) {
      TopicUse target = version.getTargets().get(place);
      String writer = writerOf(flow, version, target, catalog);
      if (writer != null
          && holdsRecords(source)
          && (Topics.isSink(target.getTopic()) || holdsRecords(target.getTopic()))) {
        Target written = flow.targets().get(place);
        throw new Refusal(
            written.node().span(),
            "%s has written the records of %s to %s, which would get them a second time"
                .formatted(writer, source, written.hasSink() ? written.name() : target.getTopic()),
            "give the source start: latest, or write to another target; "
                + DeclinedException.byForce("write them again"));
      }
    }
  }

  private @Nullable String writerOf(
      Flow flow, StoredVersion version, TopicUse target, Catalog catalog) {
    String key = keyOf(version, target);
    StoredDelivery earlier = catalog.find(EntryKind.DELIVERY, key);
    if (earlier != null
        && !(flow.source().start() instanceof Start.At at
            && at.time().toEpochMilli() >= earlier.getDeletedAt())
        && earlier.getSourceId().equals(idOf(version.getSource().getTopic()))
        && (Topics.isSink(target.getTopic())
            || Objects.equals(earlier.getTargetId(), idOf(target.getTopic())))) {
      return "the deleted flow " + earlier.getFlow();
    }
    // Two flows may well split a source between them, but not if one is the other's twin.
    return catalog.latestVersions().stream()
        .filter(
            other ->
                !other.getFlow().equals(flow.name())
                    && other.getTargets().stream().anyMatch(use -> keyOf(other, use).equals(key)))
        .filter(
            other ->
                flow.name().equals(Flows.require(catalog, other.getFlow()).getFirstName())
                    || work(other).equals(work(version)))
        .map(other -> "the flow " + other.getFlow())
        .findFirst()
        .orElse(null);
  }

  private static List<?> work(StoredVersion version) {
    Node.Mapping flow = (Node.Mapping) Documents.parse(version.getText());
    return Stream.of("constants", "steps", "targets")
        .map(key -> Optional.ofNullable(flow.get(key)).map(Node::value))
        .toList();
  }

  /** A sink's topic ends in an id of its destination, which is the same in every flow. */
  private static String keyOf(StoredVersion version, TopicUse target) {
    String topic = target.getTopic();
    return version.getSource().getTopic()
        + "/"
        + (Topics.isSink(topic)
            ? Topics.SINKS + topic.substring(topic.lastIndexOf('.') + 1)
            : topic);
  }

  private @Nullable String idOf(String topic) {
    return cluster.describeAllowed(List.of(topic)).stream()
        .map(found -> found.topicId().toString())
        .findFirst()
        .orElse(null);
  }

  private boolean holdsRecords(String topic) {
    return cluster
        .ends(cluster.partitions(topic).keySet(), IsolationLevel.READ_COMMITTED)
        .values()
        .stream()
        .anyMatch(end -> end > 0);
  }
}
