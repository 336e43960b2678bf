package io.refinery.service.trace;

import static java.util.Objects.requireNonNullElse;

import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.flow.Deployer;
import io.refinery.service.flow.Flows;
import io.refinery.service.flow.RejectsTopics;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.version.FlowVersion;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A flow with all its versions, for one request. */
final class FlowHistory {
  private final Catalog catalog;
  private final StoredVersion latest;
  private final RecordFormats formats;
  private final Map<Integer, FlowVersion> thawed = new HashMap<>();
  private final Map<Integer, Plan> outlines = new HashMap<>();

  FlowHistory(Catalog catalog, String name, RecordFormats formats) {
    this.catalog = catalog;
    this.formats = formats;
    latest = Flows.requireLatest(catalog, name);
  }

  Catalog catalog() {
    return catalog;
  }

  RecordFormats formats() {
    return formats;
  }

  String name() {
    return latest.getFlow();
  }

  StoredVersion latest() {
    return latest;
  }

  FlowTopics ownTopics() {
    return FlowTopics.of(Flows.require(catalog, name()));
  }

  List<StoredVersion> since(int first) {
    return catalog.versions(name()).stream().filter(each -> each.getNumber() >= first).toList();
  }

  /** A task may run a version that this instance's catalog has yet to hear of. */
  StoredVersion stored(int number) {
    return requireNonNullElse(catalog.version(name(), number), latest);
  }

  FlowVersion version(int number) {
    return thawed.computeIfAbsent(number, first -> Deployer.thaw(stored(number)));
  }

  boolean hasRead(String topic) {
    return since(1).stream().anyMatch(version -> SourceUse.anyReads(version, topic));
  }

  boolean hasWritten(String topic) {
    return RejectsTopics.of(name(), catalog).contains(topic)
        || since(1).stream().anyMatch(version -> writes(version, topic));
  }

  /** Whether another flow writes records of the same origins there, which look like this one's. */
  boolean shares(String source, String target) {
    return catalog.latestVersions().stream()
        .anyMatch(
            other ->
                !other.getFlow().equals(name())
                    && writes(other, target)
                    && SourceUse.anyReads(other, source));
  }

  private static boolean writes(StoredVersion version, String topic) {
    return version.getTargets().stream().anyMatch(use -> use.getTopic().equals(topic));
  }

  Plan plan(int number, Datasets datasets, Clock clock) {
    FlowVersion version = version(number);
    Environment environment = new Environment(Environment.Mode.STREAM, datasets, clock);
    Plan plan =
        Plan.compile(
            version.flow(),
            RowSchema.UNKNOWN,
            environment.published().withKeysAsSpelt(version.keysAsSpelt()));
    plan.observations().recall(version.observations());
    return plan;
  }

  /** Whether some step of a version takes rows in, to write others later or never. */
  boolean holdsRows(int number) {
    return outlines
        .computeIfAbsent(number, first -> plan(number, Datasets.UNSEEN, Clock.systemUTC()))
        .stages()
        .stream()
        .anyMatch(Rerun::holdsRows);
  }
}
