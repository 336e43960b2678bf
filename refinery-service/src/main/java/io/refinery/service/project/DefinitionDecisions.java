package io.refinery.service.project;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.stored.DeleteDefinition;
import io.refinery.contracts.stored.ReviseDefinition;
import io.refinery.contracts.stored.SaveDefinition;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import java.util.ArrayList;
import java.util.List;

/** The rules of a definition's life, whatever its kind. */
public record DefinitionDecisions(List<DefinitionRules> rules) {
  private static final int USERS_NAMED = 10;

  DefinitionRules rulesOf(String kind) {
    return rules.stream().filter(each -> each.kind().equals(kind)).findFirst().orElseThrow();
  }

  public Verdict save(String name, SaveDefinition save, CatalogChanges changes) {
    Catalog catalog = changes.catalog();
    String kind = save.getKind();
    String text = save.getText();
    String called = "the " + kind + " " + name;
    if (!kind.equals(ProjectRules.KIND)) {
      ProjectRules.require(catalog, save.getProject());
    }
    StoredDefinition before = Definitions.find(catalog, kind, save.getProject(), name);
    if (before != null && !save.getReplace()) {
      throw DeclinedException.refused(
          name, called + " exists already; choose another name, or replace it");
    } else if (before != null && before.getText().equals(text)) {
      return Verdict.of(name, Outcome.UNCHANGED, before.getVersion(), called + " is unchanged");
    }
    int version = before == null ? 1 : before.getVersion() + 1;
    StoredDefinition after =
        StoredDefinition.newBuilder()
            .setKind(kind)
            .setProject(save.getProject())
            .setName(name)
            .setVersion(version)
            .setText(text)
            .setSavedAt(changes.now())
            .build();
    try {
      rulesOf(kind).check(after, catalog);
    } catch (Refusal refusal) {
      throw DeclinedException.refused(name, text, refusal);
    } catch (DataRefusal refusal) {
      throw DeclinedException.refused(name, String.valueOf(refusal.getMessage()));
    }
    if (before != null) {
      rulesOf(kind).leaving(before, changes);
    }
    changes.put(EntryKind.DEFINITION, Definitions.id(kind, save.getProject(), name), after);
    return Verdict.of(
        name,
        Outcome.ACCEPTED,
        version,
        called + (before == null ? " is created" : " is replaced"));
  }

  public Verdict revise(String name, ReviseDefinition revise, CatalogChanges changes) {
    SaveDefinition save = revise.getSave();
    StoredDefinition now =
        Definitions.require(changes.catalog(), save.getKind(), save.getProject(), name);
    if (now.getVersion() != revise.getBase()) {
      throw DeclinedException.refused(
          name,
          "the "
              + save.getKind()
              + " "
              + name
              + " has been saved by someone else since; load it again");
    }
    return save(name, save, changes);
  }

  public Verdict delete(String name, DeleteDefinition delete, CatalogChanges changes) {
    Catalog catalog = changes.catalog();
    String kind = delete.getKind();
    StoredDefinition definition = Definitions.require(catalog, kind, delete.getProject(), name);
    List<String> users = rulesOf(kind).usersOf(definition, catalog);
    if (!users.isEmpty()) {
      String tie = kind.equals(ProjectRules.KIND) ? "still holds " : "is in use by ";
      throw DeclinedException.refused(
          name, "the " + kind + " " + name + " is not deleted, as it " + tie + some(users));
    }
    rulesOf(kind).leaving(definition, changes);
    changes.remove(EntryKind.DEFINITION, Definitions.id(kind, delete.getProject(), name));
    return Verdict.of(name, Outcome.DELETED, null, "the " + kind + " " + name + " is deleted");
  }

  /** Any producer may publish a flow, so the project that one names is made if it is not there. */
  public Verdict houseFlow(Verdict verdict, CatalogChanges changes) {
    StoredFlow flow = changes.catalog().find(EntryKind.FLOW, verdict.name());
    if (flow == null || verdict.outcome() != Outcome.ACCEPTED) {
      return verdict;
    }
    String project = flow.getProject();
    List<Finding> notes = new ArrayList<>();
    if (!ProjectRules.names(changes.catalog()).contains(project)) {
      String text = new ProjectDefinition(project, null).text();
      notes.add(
          Finding.of(
              save(project, new SaveDefinition(ProjectRules.KIND, project, text, true), changes)
                  .message()));
    }
    StoredVersion before = changes.catalog().version(flow.getName(), flow.getVersion() - 1);
    if (before != null && !before.getProject().equals(project)) {
      notes.add(
          Finding.of(
              "flows' names are shared by all projects, so this takes the place of the flow in the project "
                  + before.getProject()
                  + "; to undo that: refinery rollback "
                  + flow.getName()));
    }
    return verdict.withNotes(notes);
  }

  /** The first few, as words. */
  public static String some(List<String> all) {
    return String.join(", ", all.subList(0, Math.min(all.size(), USERS_NAMED)))
        + (all.size() > USERS_NAMED ? " and " + (all.size() - USERS_NAMED) + " more" : "");
  }
}
