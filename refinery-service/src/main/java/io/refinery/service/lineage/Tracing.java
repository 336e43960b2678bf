package io.refinery.service.lineage;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.Kind;
import io.refinery.service.dataset.Feeds;
import io.refinery.service.lineage.Lineage.Link;
import io.refinery.service.lineage.Lineage.Thing;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.ProjectRules;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out a project's lineage from what was settled when its parts were accepted. */
public final class Tracing {
  private final Catalog catalog;
  private final Map<String, Thing> things = new LinkedHashMap<>();
  private final Set<Link> links = new LinkedHashSet<>();

  private Tracing(Catalog catalog) {
    this.catalog = catalog;
  }

  public static Lineage of(String project, Catalog catalog) {
    ProjectRules.require(catalog, project);
    Tracing tracing = new Tracing(catalog);
    catalog.all(Kind.DATASET).stream()
        .filter(dataset -> dataset.getProject().equals(project))
        .forEach(tracing::addDataset);
    catalog.latestVersions().stream()
        .filter(version -> version.getProject().equals(project))
        .forEach(tracing::addFlow);
    Definitions.all(catalog, "job", project).forEach(tracing::addJob);
    return new Lineage(List.copyOf(tracing.things.values()), List.copyOf(tracing.links));
  }

  private void addDataset(StoredDataset stored) {
    String dataset = dataset(stored.getName());
    StoredFeed feed = catalog.find(Kind.DATASET_FEED, stored.getName());
    if (feed != null) {
      TopicUse topic = feed.getTopic();
      String from = topic == null ? source(Feeds.parse(feed.getSource())) : topic(topic.getTopic());
      links.add(new Link(from, dataset, false));
    }
  }

  private void addFlow(StoredVersion version) {
    String flow = thing("flow", version.getFlow(), null, version.getProject());
    links.add(new Link(topic(version.getSource().getTopic()), flow, false));
    version.getDatasets().forEach(name -> links.add(new Link(dataset(name), flow, true)));
    Flow.parse(version.getText()).targets().forEach(each -> addTarget(flow, each));
  }

  private void addJob(StoredDefinition definition) {
    Job parsed = Job.parse(definition.getText());
    Flow flow = parsed.flow();
    String job = thing("job", definition.getName(), null, definition.getProject());
    links.add(new Link(source(flow.source()), job, false));
    if (parsed.profile() == null) {
      flow.targets().forEach(each -> addTarget(job, each));
    }
    StoredJob tracked = catalog.find(Kind.JOB, definition.getProject() + "/" + parsed.name());
    for (String name : tracked == null ? List.<String>of() : tracked.getDatasets()) {
      boolean isAnEnd =
          name.equals(flow.source().dataset())
              || flow.targets().stream().anyMatch(target -> name.equals(target.dataset()));
      if (!isAnEnd) {
        links.add(new Link(dataset(name), job, true));
      }
    }
  }

  private String source(Source source) {
    if (source.topic() != null) {
      return topic(source.topic());
    } else if (source.dataset() != null) {
      return dataset(source.dataset());
    } else if (source.flow() != null) {
      StoredFlow flow = catalog.find(Kind.FLOW, source.flow());
      return thing("flow", source.flow(), null, flow == null ? null : flow.getProject());
    } else if (source.table() != null) {
      return thing("table", source.table(), source.connection(), null);
    } else if (source.query() != null) {
      return thing("query", source.query(), source.connection(), null);
    }
    return thing("file", Objects.requireNonNull(source.file()), source.connection(), null);
  }

  private void addTarget(String writer, Target target) {
    String place;
    if (target.dataset() != null) {
      place = dataset(target.name());
    } else if (target.connector() != null) {
      place = thing("connector", target.name(), null, null);
    } else if (target.topic() != null) {
      place = topic(target.name());
    } else {
      String kind = target.table() == null ? "file" : "table";
      place = thing(kind, target.name(), target.connection(), null);
    }
    links.add(new Link(writer, place, false));
  }

  private String topic(String name) {
    return thing("topic", name, null, null);
  }

  private String dataset(String name) {
    StoredDataset dataset = catalog.find(Kind.DATASET, name);
    return thing("dataset", name, null, dataset == null ? null : dataset.getProject());
  }

  private String thing(
      String kind, String name, @Nullable String connection, @Nullable String project) {
    String id = kind + ":" + Objects.requireNonNullElse(connection, "") + ":" + name;
    things.putIfAbsent(id, new Thing(id, kind, name, connection, project));
    return id;
  }
}
