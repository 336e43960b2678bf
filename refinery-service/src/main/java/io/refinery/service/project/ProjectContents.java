package io.refinery.service.project;

import io.refinery.service.catalog.Catalog;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Every kind of thing that projects hold. They are added at start, each after what it needs. */
@Singleton
public final class ProjectContents {
  private final List<ProjectContent> kinds = new ArrayList<>();

  public void add(ProjectContent content) {
    kinds.add(content);
  }

  List<ProjectContent> kinds() {
    return List.copyOf(kinds);
  }

  /** What needs a connection, each as words such as "the flow orders". */
  public List<String> usersOf(Catalog catalog, String project, String connection) {
    return describe(
        catalog,
        project,
        (content, name) -> content.connectionsOf(catalog, project, name).contains(connection));
  }

  List<String> describe(
      Catalog catalog, String project, BiPredicate<ProjectContent, String> wanted) {
    return kinds.stream()
        .flatMap(
            content ->
                content.names(catalog, project).stream()
                    .filter(name -> wanted.test(content, name))
                    .map(name -> "the " + content.kind() + " " + name))
        .toList();
  }
}
