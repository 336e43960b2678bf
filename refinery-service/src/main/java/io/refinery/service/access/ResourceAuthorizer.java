package io.refinery.service.access;

import static io.refinery.service.gate.Role.ADMIN;
import static io.refinery.service.gate.Role.EDITOR;
import static io.refinery.service.gate.Role.VIEWER;

import io.refinery.contracts.Topics;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.flow.RejectsTopics;
import io.refinery.service.gate.Caller;
import io.refinery.service.project.Definitions;
import io.refinery.service.usage.FlowOutline;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.version.Subscription;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a text from reading or writing, by the server's hand, what its author may not. */
record ResourceAuthorizer(Caller caller, Catalog catalog) {

  /** A draft's targets are not written, and what is missing now shows nothing. */
  void toPreview(Flow flow, String project) {
    flow.sources().values().forEach(this::toSee);
    datasetsOf(ProjectBlocks.current(flow, project, catalog))
        .forEach(name -> toSee(catalog.projectOfDataset(name)));
  }

  void toRun(Flow flow, String project) {
    for (Source source : flow.sources().values()) {
      toRead(source);
      if (source.topicPattern() != null && !isLive(flow, project, source.topicPattern())) {
        // It goes on to read what any project may write or hide later.
        caller.require(EDITOR);
      }
    }
    if (!caller.is(VIEWER)) {
      datasetsOf(ProjectBlocks.current(flow, project, catalog)).forEach(this::toReadDataset);
    }
    for (Target target : flow.targets()) {
      target
          .topics()
          .forEach(topic -> writersOf(topic).forEach(owner -> caller.require(EDITOR, owner)));
      if (target.connector() != null && !isLive(flow, target)) {
        // A connector's settings can name any place, and any of the worker's secrets.
        caller.require(ADMIN);
      }
    }
  }

  /** For a source that is kept, and read later. */
  void toRead(Source source) {
    toSee(source);
    if (source.dataset() != null) {
      toReadDataset(source.dataset());
    } else if (source.flow() != null) {
      requireKnown("flow", source.flow(), catalog.projectOfFlow(source.flow()));
    }
  }

  /** Jobs take a block as it is when they run, so a change to it is a change to them. */
  void toChangeBlock(String project, String name, String text) {
    if (caller.is(VIEWER)) {
      return;
    }
    CatalogChanges trial = new CatalogChanges(catalog, Instant.EPOCH);
    trial.put(
        EntryKind.DEFINITION,
        Definitions.id("block", project, name),
        new StoredDefinition("block", project, name, 1, text, 0L));
    for (StoredDefinition job : Definitions.all(catalog, "job", project)) {
      Flow flow = Job.parse(job.getText()).flow();
      Set<String> gained = datasetsOf(ProjectBlocks.current(flow, project, trial.catalog()));
      gained.removeAll(datasetsOf(ProjectBlocks.current(flow, project, catalog)));
      gained.forEach(this::toReadDataset);
    }
  }

  void toSee(@Nullable String project) {
    if (project != null) {
      caller.require(VIEWER, project);
    }
  }

  private void toSee(Source source) {
    if (source.dataset() != null) {
      toSee(catalog.projectOfDataset(source.dataset()));
    } else if (source.flow() != null) {
      toSee(catalog.projectOfFlow(source.flow()));
    }
    for (String topic : Subscription.of(source, List.of()).among(this::writtenTopics)) {
      List<String> owners = writersOf(topic);
      owners.forEach(this::toSee);
      if (owners.isEmpty() && topic.startsWith(Topics.PREFIX)) {
        caller.require(VIEWER);
      }
    }
    if (!caller.is(EDITOR) && (source.isStream() || source.dataset() != null)) {
      HiddenInputs hidden = new HiddenInputs(caller, catalog);
      hidden.requireOpen(hidden.inputsOf(source, ""));
    }
  }

  private void toReadDataset(String name) {
    requireKnown("dataset", name, catalog.projectOfDataset(name));
  }

  private void requireKnown(String kind, String name, @Nullable String project) {
    toSee(project);
    if (project == null && !caller.is(VIEWER)) {
      throw DeclinedException.refused(
          name,
          "there is no %s %s, and another project could take that name; make it first"
              .formatted(kind, Values.quote(name)));
    }
  }

  /** The projects whose flows write a topic. */
  private List<String> writersOf(String topic) {
    return catalog.latestVersions().stream()
        .filter(
            version ->
                RejectsTopics.of(version.getFlow(), catalog).contains(topic)
                    || version.getTargets().stream().anyMatch(use -> use.getTopic().equals(topic)))
        .map(StoredVersion::getProject)
        .toList();
  }

  private List<String> writtenTopics() {
    return catalog.latestVersions().stream()
        .flatMap(version -> version.getTargets().stream())
        .map(TopicUse::getTopic)
        .toList();
  }

  private boolean isLive(Flow flow, String project, String pattern) {
    return catalog.latestVersions().stream()
        .filter(
            version ->
                version.getFlow().equals(flow.name()) && version.getProject().equals(project))
        .flatMap(version -> SourceUse.of(version).stream())
        .anyMatch(live -> pattern.equals(live.subscription().patternText()));
  }

  private boolean isLive(Flow flow, Target target) {
    return catalog.latestVersions().stream()
        .filter(version -> version.getFlow().equals(flow.name()))
        .flatMap(version -> Flow.parse(version.getText()).targets().stream())
        .anyMatch(
            live ->
                Objects.equals(live.connector(), target.connector())
                    && live.settings().equals(target.settings()));
  }

  private static Set<String> datasetsOf(Flow flow) {
    return FlowOutline.of(flow).datasets();
  }
}
