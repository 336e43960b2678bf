package io.refinery.service.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.project.ProjectArchive;
import io.refinery.service.project.ProjectChange;
import io.refinery.service.project.ProjectContent;
import io.refinery.service.project.ProjectExport;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Accepted flows, as a project holds them: each is the text of its latest version. */
@Singleton
public record FlowContent(Flows flows, FlowDecisions decisions) implements ProjectContent {
  @Override
  public String kind() {
    return "flow";
  }

  @Override
  public List<String> names(Catalog catalog, String project) {
    return catalog.latestVersions().stream()
        .filter(version -> version.getProject().equals(project))
        .map(StoredVersion::getFlow)
        .toList();
  }

  @Override
  public Set<String> connectionsOf(Catalog catalog, String project, String name) {
    Flow flow = Flow.parse(text(catalog, name));
    Set<String> names =
        Stream.concat(
                flow.sources().values().stream()
                    .flatMap(source -> Stream.ofNullable(source.connection())),
                flow.targets().stream().flatMap(target -> Stream.ofNullable(target.connection())))
            .collect(Collectors.toCollection(HashSet::new));
    flow.monitors().stream().map(Monitor::webhook).filter(Objects::nonNull).forEach(names::add);
    return names;
  }

  @Override
  public void export(Catalog catalog, String project, String name, ProjectExport export)
      throws IOException {
    export.text(file(name), text(catalog, name));
  }

  private static String text(Catalog catalog, String name) {
    return Objects.requireNonNull(catalog.version(name, Flows.require(catalog, name).getVersion()))
        .getText();
  }

  @Override
  public ProjectChange arrival(String project, String name, ProjectArchive archive)
      throws IOException {
    String text = archive.text(file(name));
    byte[] bytes = text.getBytes(UTF_8);
    return ProjectChange.forcible(
        force ->
            new ProjectChange(
                    changes -> {
                      requireItsPlace(project, name, text, changes);
                      return decisions.publish(
                          name.getBytes(UTF_8),
                          bytes,
                          new PublishOptions(null, force, true),
                          changes);
                    },
                    () -> flows.publish(name, bytes, null, force))
                .from(file(name), text));
  }

  private static void requireItsPlace(
      String project, String name, String text, CatalogChanges changes) {
    StoredFlow before = changes.catalog().find(EntryKind.FLOW, name);
    try {
      Flow flow = Flow.parse(text);
      Span atName = flow.node().nearest("name").span();
      if (!flow.name().equals(name)) {
        throw new Refusal(
            atName, "a flow's file is named after it", "call the file " + flow.name() + ".yaml");
      } else if (!flow.project().equals(project)) {
        throw new Refusal(
            flow.node().nearest("project").span(),
            "this flow is for the project " + flow.project(),
            "write project: " + project);
      } else if (before != null
          && before.getVersion() > 0
          && !before.getProject().equals(project)) {
        throw new Refusal(
            atName,
            "the project " + before.getProject() + " has a flow of this name",
            "rename one of them: flows' names are shared by all projects");
      }
    } catch (Refusal refusal) {
      throw DeclinedException.refused(name, text, refusal);
    }
  }

  @Override
  public ProjectChange removal(String project, String name) {
    return new ProjectChange(
        changes ->
            decisions.publish(
                name.getBytes(UTF_8), null, new PublishOptions(null, true, true), changes),
        () -> flows.delete(name, true));
  }

  @Override
  public ProjectChange pruning(String project, String name) {
    ProjectChange forced = removal(project, name);
    return new ProjectChange(
        changes -> {
          decisions.deletions().requireNoLoss(name);
          return forced.rehearsal().apply(changes);
        },
        () -> flows.delete(name),
        forced);
  }
}
