package io.refinery.service.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.ImportPlan;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An import that has been read and rehearsed, and has changed nothing yet. */
final class ProjectImport {
  private record Thing(String kind, String name, ImportPlan.Action action) {
    Thing(String kind, String name, boolean exists) {
      this(kind, name, exists ? ImportPlan.Action.REPLACE : ImportPlan.Action.CREATE);
    }
  }

  private final String project;
  private final IdentityHashMap<ProjectChange, Thing> things = new IdentityHashMap<>();
  private final List<ProjectChange> moves = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<ProjectChange.Rehearsed> rehearsed;

  /** What an import goes into. */
  record Destination(
      Catalog catalog,
      ProjectContents contents,
      DefinitionContent projects,
      Function<String, Path> workspaceOf) {}

  /** Declines an archive of which any part would be refused. A name makes it a copy. */
  ProjectImport(ProjectArchive archive, @Nullable String as, boolean prune, Destination target)
      throws IOException {
    String file = ProjectArchive.PROJECT_FILE;
    ProjectDefinition original = ProjectDefinition.parse(archive.text(file), file);
    project = as == null ? original.name() : as;
    DeclinedException.unlessValid(project);
    archive.skipTests();
    if (!project.equals(original.name())) {
      notes.addAll(ProjectCopy.make(original.name(), project, archive, target.catalog));
    }
    ProjectDefinition definition = new ProjectDefinition(project, original.description());
    boolean exists = ProjectRules.names(target.catalog).contains(project);
    if (!exists || !ProjectRules.definition(target.catalog, project).equals(definition)) {
      add(
          new Thing(ProjectRules.KIND, project, exists),
          target.projects.saving(project, project, definition.text(), file));
    }
    for (ProjectUploads.Arrival upload :
        new ProjectUploads(target.workspaceOf.apply(project)).arrivals(archive)) {
      Verdict same =
          Verdict.of(upload.path(), Outcome.UNCHANGED, null, upload.path() + " is unchanged");
      add(
          new Thing(ProjectUploads.KIND, upload.path(), false),
          Objects.requireNonNullElse(
              upload.move(), new ProjectChange(changes -> same, () -> same)));
    }
    read(archive, target);
    if (prune) {
      prune(target);
    }
    if (!archive.unread().isEmpty()) {
      notes.add("left out, as no part of a project: " + DefinitionDecisions.some(archive.unread()));
    }
    rehearsed = ProjectChange.rehearseAll(project, moves, target.catalog);
  }

  private void read(ProjectArchive archive, Destination target) throws IOException {
    List<String> faults = new ArrayList<>();
    for (ProjectContent content : target.contents.kinds()) {
      List<String> held = content.names(target.catalog, project);
      for (String name : archive.namesIn(content.folder())) {
        try {
          DeclinedException.unlessValid(name);
          add(
              new Thing(content.kind(), name, held.contains(name)),
              content.arrival(project, name, archive));
        } catch (DeclinedException | DataRefusal refusal) {
          faults.add(String.valueOf(refusal.getMessage()));
        }
      }
    }
    if (!faults.isEmpty()) {
      throw ProjectChange.nothingChanged(project, faults);
    }
  }

  /** What uses others goes first. */
  private void prune(Destination target) {
    Set<List<String>> arriving =
        things.values().stream()
            .map(thing -> List.of(thing.kind, thing.name))
            .collect(Collectors.toSet());
    List<ProjectContent> kinds = new ArrayList<>(target.contents.kinds());
    Collections.reverse(kinds);
    for (ProjectContent content : kinds) {
      for (String name : content.names(target.catalog, project)) {
        if (!arriving.contains(List.of(content.kind(), name))) {
          add(
              new Thing(content.kind(), name, ImportPlan.Action.DELETE),
              content.pruning(project, name));
        }
      }
    }
  }

  private void add(Thing thing, ProjectChange move) {
    things.put(move, thing);
    moves.add(move);
  }

  ImportPlan plan() {
    List<ImportPlan.Item> items = new ArrayList<>();
    StringBuilder changed = new StringBuilder(project);
    for (ProjectChange.Rehearsed each : rehearsed) {
      Thing thing = requireNonNull(things.get(each.move()));
      Verdict verdict = each.verdict();
      ImportPlan.Action action = thing.action;
      if (verdict.outcome() == Outcome.UNCHANGED) {
        action = ImportPlan.Action.KEEP;
      } else {
        changed.append('\n').append(Arrays.asList(thing, verdict.version(), each.loss() != null));
      }
      items.add(
          new ImportPlan.Item(
              thing.kind,
              thing.name,
              action,
              verdict.notes().stream().map(Finding::message).toList(),
              each.loss()));
    }
    return new ImportPlan(
        project,
        UUID.nameUUIDFromBytes(changed.toString().getBytes(UTF_8)).toString(),
        items,
        notes);
  }

  /** Makes the changes, provided that they are those of the plan, if one is named. */
  Verdict apply(@Nullable String planId, boolean force) {
    List<String> losses =
        rehearsed.stream().map(ProjectChange.Rehearsed::loss).filter(Objects::nonNull).toList();
    if (planId != null && !planId.equals(plan().id())) {
      throw ProjectChange.nothingChanged(
          project,
          List.of("the project has changed since that plan was made; look at the new one"));
    } else if (!losses.isEmpty() && !force) {
      throw DeclinedException.unlessForced(
          project, String.join("\n", losses) + "\nnothing was changed", "import it all the same");
    }
    List<String> lines = new ArrayList<>();
    List<String> remarks = new ArrayList<>(losses);
    for (Verdict verdict : ProjectChange.makeAll(project, rehearsed)) {
      if (verdict.outcome() != Outcome.UNCHANGED) {
        lines.add(verdict.message());
      }
      verdict.notes().forEach(note -> remarks.add(verdict.name() + ": " + note.message()));
    }
    remarks.addAll(notes);
    Outcome outcome = lines.isEmpty() ? Outcome.UNCHANGED : Outcome.ACCEPTED;
    lines.add("the project " + project + (lines.isEmpty() ? " is unchanged" : " is imported"));
    return Verdict.of(project, outcome, null, String.join("\n", lines))
        .withNotes(remarks.stream().map(Finding::of).toList());
  }
}
