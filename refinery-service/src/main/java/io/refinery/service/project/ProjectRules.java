package io.refinery.service.project;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import java.util.List;
import java.util.stream.Stream;

/** A project is a definition that belongs to itself. The default one is there without any. */
public record ProjectRules(ProjectContents contents) implements DefinitionRules {
  static final String KIND = "project";

  @Override
  public String kind() {
    return KIND;
  }

  @Override
  public void check(StoredDefinition definition, Catalog catalog) {
    ProjectDefinition.parse(definition.getText(), definition.getName());
  }

  @Override
  public List<String> usersOf(StoredDefinition definition, Catalog catalog) {
    return contents.describe(catalog, definition.getName(), (content, name) -> true);
  }

  public static List<String> names(Catalog catalog) {
    Stream<String> defined =
        catalog.all(EntryKind.DEFINITION).stream()
            .filter(each -> each.getKind().equals(KIND))
            .map(StoredDefinition::getName);
    return Stream.concat(Stream.of(Flow.DEFAULT_PROJECT), defined).distinct().sorted().toList();
  }

  /** Declines unless there is such a project. */
  public static void require(Catalog catalog, String project) {
    if (!project.equals(Flow.DEFAULT_PROJECT)
        && Definitions.find(catalog, KIND, project, project) == null) {
      throw DeclinedException.unknown(KIND, project, names(catalog));
    }
  }

  static ProjectDefinition definition(Catalog catalog, String project) {
    require(catalog, project);
    StoredDefinition stored = Definitions.find(catalog, KIND, project, project);
    return stored == null
        ? new ProjectDefinition(project, null)
        : ProjectDefinition.parse(stored.getText(), project);
  }
}
