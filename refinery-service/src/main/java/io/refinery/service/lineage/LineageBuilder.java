package io.refinery.service.lineage;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.DatasetFeeds;
import io.refinery.service.lineage.Lineage.Thing;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.ProjectRules;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.version.Subscription;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a project's lineage from what was settled when its parts were accepted. */
public final class LineageBuilder {
  private final Catalog catalog;
  private final String shown;
  private final LineageGraph graph = new LineageGraph();
  private final Map<String, List<String>> tablesOfQueries = new LinkedHashMap<>();

  private LineageBuilder(Catalog catalog, String shown) {
    this.catalog = catalog;
    this.shown = shown;
  }

  /** The chains go on through other projects, as far as the caller may see those. */
  public static Lineage of(
      String project, Predicate<String> maySee, Catalog catalog, ServerConnections connections) {
    ProjectRules.require(catalog, project);
    LineageBuilder tracing = new LineageBuilder(catalog, project);
    Stream.concat(Stream.of(project), ProjectRules.names(catalog).stream())
        .distinct()
        .forEach(each -> tracing.addProject(new LineageKeys(each, connections.of(catalog, each))));
    tracing.tablesOfQueries.forEach(
        (query, tables) ->
            tables.stream()
                .filter(tracing.graph::has)
                .forEach(table -> tracing.graph.link(table, query, false)));
    return tracing.graph.around(project, maySee);
  }

  private void addProject(LineageKeys places) {
    catalog.all(EntryKind.DATASET).stream()
        .filter(dataset -> dataset.getProject().equals(places.project()))
        .forEach(dataset -> ifReadable(() -> addDataset(dataset, places)));
    catalog.latestVersions().stream()
        .filter(version -> version.getProject().equals(places.project()))
        .forEach(version -> ifReadable(() -> addFlow(version, places)));
    Definitions.all(catalog, "job", places.project())
        .forEach(job -> ifReadable(() -> addJob(job, places)));
  }

  private static void ifReadable(Runnable adding) {
    try {
      adding.run();
    } catch (Refusal outdated) {
      // One text that this release no longer accepts must not hide all the rest.
    }
  }

  private void addDataset(StoredDataset stored, LineageKeys places) {
    String dataset = dataset(stored.getName());
    StoredFeed feed = catalog.find(EntryKind.DATASET_FEED, stored.getName());
    if (feed != null) {
      TopicUse topic = feed.getTopic();
      String from =
          topic == null
              ? source(DatasetFeeds.parse(feed.getSource()), places)
              : topic(topic.getTopic());
      graph.link(from, dataset, false);
    }
  }

  private void addFlow(StoredVersion version, LineageKeys places) {
    String flow = named("flow", version.getFlow(), version.getProject());
    for (SourceUse source : SourceUse.of(version)) {
      Subscription read = source.subscription();
      // A pattern stands for itself, and is fed by the topics of other flows that it matches.
      String pattern =
          read.patternText() == null ? null : topic(String.valueOf(read.patternText()));
      read.among(this::writtenTopics).stream()
          .filter(topic -> !topic.equals(read.patternText()))
          .forEach(topic -> graph.link(topic(topic), pattern == null ? flow : pattern, false));
      if (pattern != null) {
        graph.link(pattern, flow, false);
      }
    }
    version.getDatasets().forEach(name -> graph.link(dataset(name), flow, true));
    for (Target target : Flow.parse(version.getText()).targets()) {
      if (target.topicFrom() == null) {
        graph.link(flow, target(target, places), false);
      } else {
        target.topics().forEach(topic -> graph.link(flow, topic(topic), false));
      }
    }
  }

  private Set<String> writtenTopics() {
    return catalog.latestVersions().stream()
        .flatMap(version -> version.getTargets().stream())
        .map(TopicUse::getTopic)
        .collect(Collectors.toSet());
  }

  private void addJob(StoredDefinition definition, LineageKeys places) {
    String key = places.project() + "/" + definition.getName();
    String job =
        graph.add(
            new Thing("job:" + key, "job", definition.getName(), null, places.project(), false));
    Job parsed = Job.parse(definition.getText());
    Flow flow = parsed.flow();
    flow.sources().values().forEach(each -> graph.link(source(each, places), job, false));
    if (parsed.profile() == null) {
      flow.targets().forEach(each -> graph.link(job, target(each, places), false));
    }
    StoredJob tracked = catalog.find(EntryKind.JOB, key);
    for (String name : tracked == null ? List.<String>of() : tracked.getDatasets()) {
      boolean isAnEnd =
          flow.sources().values().stream().anyMatch(source -> name.equals(source.dataset()))
              || flow.targets().stream().anyMatch(target -> name.equals(target.dataset()));
      if (!isAnEnd) {
        graph.link(dataset(name), job, true);
      }
    }
  }

  private String source(Source source, LineageKeys places) {
    String connection = source.connection();
    if (source.isStream() && source.flow() == null) {
      return topic(
          Objects.requireNonNullElse(source.topicPattern(), String.join(", ", source.topics())));
    } else if (source.dataset() != null) {
      return dataset(source.dataset());
    } else if (source.flow() != null) {
      return named("flow", source.flow(), catalog.projectOfFlow(source.flow()));
    } else if (source.table() != null) {
      return place("table", source.table(), connection, places);
    } else if (source.query() != null) {
      String query = place("query", source.query(), connection, places);
      tablesOfQueries.put(query, places.tablesIn(source.query(), connection));
      return query;
    }
    return place("file", Objects.requireNonNull(source.file()), connection, places);
  }

  private String target(Target target, LineageKeys places) {
    if (target.dataset() != null) {
      return dataset(target.name());
    } else if (target.connector() != null) {
      return place("connector", target.name(), null, places);
    } else if (target.topic() != null) {
      return topic(target.name());
    }
    return place(
        target.table() == null ? "file" : "table", target.name(), target.connection(), places);
  }

  private String topic(String name) {
    return named("topic", name, null);
  }

  private String dataset(String name) {
    return named("dataset", name, catalog.projectOfDataset(name));
  }

  /** A thing whose name all projects share. */
  private String named(String kind, String name, @Nullable String project) {
    return graph.add(new Thing(kind + ":" + name, kind, name, null, project, false));
  }

  private String place(String kind, String name, @Nullable String connection, LineageKeys places) {
    String id =
        switch (kind) {
          case "table" -> places.table(name, connection);
          case "file" -> places.file(name, connection);
          default -> places.unresolved(kind, name, connection);
        };
    // Another project's name for a connection means nothing in this one.
    return graph.add(
        new Thing(id, kind, name, places.project().equals(shown) ? connection : null, null, false));
  }
}
