package io.refinery.service.project;

import io.refinery.service.catalog.Catalog;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * A kind of thing that projects hold. Adding one to {@link ProjectContents} has it shown, exported,
 * imported and deleted with its project. One that is only a text needs just {@link
 * DefinitionRules}.
 */
public interface ProjectContent {
  /** What users call one, such as "flow". */
  String kind();

  List<String> names(Catalog catalog, String project);

  /** The names of the connections that one of them needs. */
  default Set<String> connectionsOf(Catalog catalog, String project, String name) {
    return Set.of();
  }

  /** Writes {@link #file}, and any others beside it. */
  void export(Catalog catalog, String project, String name, ProjectExport export)
      throws IOException;

  /** Reads what {@link #export} wrote, changing nothing yet. */
  ProjectChange arrival(String project, String name, ProjectArchive archive) throws IOException;

  ProjectChange removal(String project, String name);

  /** The removal of one that an import lacks, which asks for consent to whatever else it loses. */
  default ProjectChange pruning(String project, String name) {
    return removal(project, name);
  }

  default String folder() {
    return kind() + "s";
  }

  default String file(String name) {
    return folder() + "/" + name + ProjectArchive.YAML;
  }
}
