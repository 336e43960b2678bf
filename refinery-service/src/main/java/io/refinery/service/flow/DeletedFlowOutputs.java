package io.refinery.service.flow;

import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.StoredDelivery;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.ArrayList;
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
  /** A way from a source's topic to a target. */
  private record Way(String source, Start start, StreamTarget target) {
    /** A sink's topic ends in an id of its destination, which is the same in every flow. */
    String key() {
      String topic = target.topic();
      return source
          + "/"
          + (Topics.isSink(topic)
              ? Topics.SINKS + topic.substring(topic.lastIndexOf('.') + 1)
              : topic);
    }
  }

  /** Notes every way that the flow has had. */
  void remember(String flow, CatalogChanges changes) {
    Map<String, Way> ways = new HashMap<>();
    changes
        .catalog()
        .versions(flow)
        .forEach(version -> waysOf(version).forEach(way -> ways.put(way.key(), way)));
    ways.forEach(
        (key, way) -> {
          String sourceId = idOf(way.source);
          String target = way.target.topic();
          if (sourceId != null) {
            changes.put(
                EntryKind.DELIVERY,
                key,
                new StoredDelivery(
                    flow, changes.now(), sourceId, Topics.isSink(target) ? null : idOf(target)));
          }
        });
  }

  /** Refuses a version that would read a topic anew, into a target that has those records. */
  void requireNoRepeat(StoredVersion version, Catalog catalog) {
    for (Way way : waysOf(version)) {
      if (way.start instanceof Start.Latest
          || catalog.versions(version.getFlow()).stream()
              .anyMatch(earlier -> SourceUse.anyReads(earlier, way.source))) {
        continue;
      }
      String writer = writerOf(version, way, catalog);
      String topic = way.target.topic();
      if (writer != null
          && holdsRecords(way.source)
          && (Topics.isSink(topic) || holdsRecords(topic))) {
        Target written = way.target.definition();
        throw new Refusal(
            written.node().span(),
            "%s has written the records of %s to %s, which would get them a second time"
                .formatted(writer, way.source, written.name()),
            "give the source start: latest, or write to another target; "
                + DeclinedException.byForce("write them again"));
      }
    }
  }

  private @Nullable String writerOf(StoredVersion version, Way way, Catalog catalog) {
    String topic = way.target.topic();
    StoredDelivery earlier = catalog.find(EntryKind.DELIVERY, way.key());
    if (earlier != null
        && !(way.start instanceof Start.At at && at.time().toEpochMilli() >= earlier.getDeletedAt())
        && earlier.getSourceId().equals(idOf(way.source))
        && (Topics.isSink(topic) || Objects.equals(earlier.getTargetId(), idOf(topic)))) {
      return "the deleted flow " + earlier.getFlow();
    }
    // Two flows may well split a source between them, but not if one is the other's twin.
    return catalog.latestVersions().stream()
        .filter(
            other ->
                !other.getFlow().equals(version.getFlow()) && SourceUse.anyReads(other, way.source))
        .filter(
            other ->
                version.getFlow().equals(Flows.require(catalog, other.getFlow()).getFirstName())
                    || work(other).equals(work(version)))
        .filter(other -> waysOf(other).stream().anyMatch(its -> its.key().equals(way.key())))
        .map(other -> "the flow " + other.getFlow())
        .findFirst()
        .orElse(null);
  }

  private List<Way> waysOf(StoredVersion version) {
    List<Way> ways = new ArrayList<>();
    try {
      for (StreamTarget target : Deployer.thaw(version).targets()) {
        for (StreamSource source : target.sources()) {
          source
              .subscription()
              .among(cluster::topicNames)
              .forEach(topic -> ways.add(new Way(topic, source.definition().start(), target)));
        }
      }
    } catch (Refusal cannotRun) {
      // A version that this release no longer reads must not keep its flow from being deleted.
    }
    return ways;
  }

  private static List<?> work(StoredVersion version) {
    Node.Mapping flow = (Node.Mapping) FlowParameters.fill(Documents.parse(version.getText()));
    return Stream.of("constants", "steps", "targets")
        .map(key -> Optional.ofNullable(flow.get(key)).map(Node::value))
        .toList();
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
