package io.refinery.service.project;

import io.refinery.contracts.stored.DeleteDefinition;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Definitions of one kind, as a project holds them. */
record DefinitionContent(String kind, Definitions definitions, DefinitionDecisions decisions)
    implements ProjectContent {

  @Override
  public List<String> names(Catalog catalog, String project) {
    return Definitions.names(catalog, kind, project);
  }

  @Override
  public Set<String> connectionsOf(Catalog catalog, String project, String name) {
    return decisions
        .rulesOf(kind)
        .connectionsOf(Definitions.require(catalog, kind, project, name), catalog);
  }

  @Override
  public void export(Catalog catalog, String project, String name, ProjectExport export)
      throws IOException {
    export.text(file(name), Definitions.require(catalog, kind, project, name).getText());
  }

  @Override
  public ProjectChange arrival(String project, String name, ProjectArchive archive)
      throws IOException {
    return saving(project, name, archive.text(file(name)), file(name));
  }

  ProjectChange saving(String project, String name, String text, String file) {
    return ProjectChange.forcible(
        force ->
            new ProjectChange(
                    changes -> {
                      StoredDefinition before =
                          Definitions.find(changes.catalog(), kind, project, name);
                      String loss =
                          force || before == null
                              ? null
                              : decisions.rulesOf(kind).lossBy(before, text);
                      if (loss != null) {
                        throw DeclinedException.unlessForced(name, loss, "replace it all the same");
                      }
                      return decisions.save(
                          name, definitions.saving(kind, project, name, text), changes);
                    },
                    () -> definitions.save(kind, project, name, text))
                .from(file, text));
  }

  @Override
  public ProjectChange removal(String project, String name) {
    return new ProjectChange(
        changes -> decisions.delete(name, new DeleteDefinition(kind, project), changes),
        () -> definitions.delete(kind, project, name));
  }
}
