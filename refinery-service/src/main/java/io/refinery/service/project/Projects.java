package io.refinery.service.project;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.ProjectReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.Declined;
import io.refinery.service.catalog.Follower;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * What users may ask about projects, of any instance. A request that is not met is {@link
 * Declined}.
 */
public final class Projects {
  /** Writes a project, as it was at one moment, to a stream. */
  public interface Export {
    void writeTo(OutputStream out) throws IOException;
  }

  private final Follower follower;
  private final Definitions definitions;
  private final Holdings holdings;
  private final DefinitionHolding themselves;

  /** Adds every kind of definition to the holdings. */
  public Projects(
      Follower follower,
      Definitions definitions,
      DefinitionDecisions decisions,
      Holdings holdings) {
    this.follower = follower;
    this.definitions = definitions;
    this.holdings = holdings;
    themselves = new DefinitionHolding(ProjectRules.KIND, definitions, decisions);
    decisions.rules().stream()
        .filter(rules -> !rules.kind().equals(ProjectRules.KIND))
        .forEach(
            rules -> holdings.add(new DefinitionHolding(rules.kind(), definitions, decisions)));
  }

  public List<ProjectReport> list() {
    Catalog catalog = follower.fresh();
    return ProjectRules.names(catalog).stream().map(name -> report(catalog, name)).toList();
  }

  public ProjectReport show(String name) {
    return report(follower.fresh(), name);
  }

  private ProjectReport report(Catalog catalog, String name) {
    Map<String, List<String>> held = new TreeMap<>();
    holdings.kinds().forEach(holding -> held.put(holding.folder(), holding.names(catalog, name)));
    return new ProjectReport(name, ProjectRules.definition(catalog, name).description(), held);
  }

  /** The test of whether a name, of a kind such as "flow", is in a project. Null is any project. */
  public Predicate<String> holds(@Nullable String project, String kind) {
    if (project == null) {
      return name -> true;
    }
    return Set.copyOf(show(project).holds().getOrDefault(kind + "s", List.of()))::contains;
  }

  public Verdict save(String name, @Nullable String description, boolean replace) {
    if (!replace && name.equals(Flow.DEFAULT_PROJECT)) {
      throw Declined.refused(name, "the project " + name + " always exists; choose another name");
    }
    String text = new ProjectDefinition(name, description).text();
    return replace
        ? definitions.save(ProjectRules.KIND, name, name, text)
        : definitions.create(ProjectRules.KIND, name, name, text);
  }

  /** Deletes a project that is empty or, if forced, all that it holds too. */
  public Verdict delete(String name, boolean force) {
    Catalog catalog = follower.fresh();
    ProjectRules.require(catalog, name);
    List<String> held = holdings.describe(catalog, name, (holding, each) -> true);
    if (name.equals(Flow.DEFAULT_PROJECT)) {
      throw Declined.refused(
          name, "the project " + name + " always exists; delete what it holds one by one");
    } else if (!held.isEmpty() && !force) {
      throw Declined.refused(
          name,
          "the project %s still holds %s; to delete all that too, add --force"
              .formatted(name, DefinitionDecisions.some(held)));
    }
    List<Move> moves = new ArrayList<>();
    for (Holding holding : holdings.kinds()) {
      holding.names(catalog, name).forEach(each -> moves.add(0, holding.removal(name, each)));
    }
    moves.add(themselves.removal(name, name));
    List<Finding> notes =
        Move.makeAll(name, moves, catalog).stream().flatMap(each -> each.notes().stream()).toList();
    String with = held.isEmpty() ? "" : ", with " + DefinitionDecisions.some(held);
    return Verdict.of(name, Outcome.DELETED, null, "the project " + name + " is deleted" + with)
        .withNotes(notes);
  }

  /** An unknown project is declined at once. */
  public Export export(String name) {
    Catalog catalog = follower.fresh();
    String text = ProjectRules.definition(catalog, name).text();
    return out -> {
      ZipOutputStream zip = new ZipOutputStream(out);
      ProjectExport export = new ProjectExport(zip);
      export.text(ProjectArchive.PROJECT_FILE, text);
      for (Holding holding : holdings.kinds()) {
        for (String each : holding.names(catalog, name)) {
          holding.export(catalog, name, each, export);
        }
      }
      // Only now, so that an export that broke off cannot pass for a whole one.
      zip.close();
    };
  }

  /** Checks all that an export holds, then applies what differs. Nothing is deleted. */
  public Verdict importFrom(InputStream zip) {
    try (ProjectArchive archive = new ProjectArchive()) {
      archive.receive(zip);
      return importFrom(archive);
    } catch (DataRefusal refusal) {
      throw Declined.refused("", String.valueOf(refusal.getMessage()));
    } catch (ZipException e) {
      throw Declined.refused(
          "", "the import is not a whole zip file; send one like those that export gives");
    } catch (IOException e) {
      throw new DataFailure("the import could not be read", e);
    }
  }

  private Verdict importFrom(ProjectArchive archive) throws IOException {
    String file = ProjectArchive.PROJECT_FILE;
    ProjectDefinition project = ProjectDefinition.parse(archive.text(file), file);
    String name = project.name();
    Declined.unlessValid(name);
    List<Move> moves = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    for (Holding holding : holdings.kinds()) {
      for (String each : archive.namesIn(holding.folder())) {
        try {
          Declined.unlessValid(each);
          moves.add(holding.arrival(name, each, archive));
        } catch (Declined | DataRefusal refusal) {
          faults.add(String.valueOf(refusal.getMessage()));
        }
      }
    }
    if (!faults.isEmpty()) {
      throw Move.nothingChanged(name, faults);
    }
    Catalog catalog = follower.fresh();
    if (!ProjectRules.names(catalog).contains(name)
        || !ProjectRules.definition(catalog, name).equals(project)) {
      moves.add(0, themselves.saving(name, name, project.text(), file));
    }
    return summary(name, Move.makeAll(name, moves, catalog), archive.unread());
  }

  private static Verdict summary(String name, List<Verdict> verdicts, List<String> leftOut) {
    List<String> lines = new ArrayList<>();
    List<Finding> notes = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      if (verdict.outcome() != Outcome.UNCHANGED) {
        lines.add(verdict.message());
      }
      verdict
          .notes()
          .forEach(note -> notes.add(Finding.of(verdict.name() + ": " + note.message())));
    }
    if (!leftOut.isEmpty()) {
      notes.add(
          Finding.of("left out, as no part of a project: " + DefinitionDecisions.some(leftOut)));
    }
    Outcome outcome = lines.isEmpty() ? Outcome.UNCHANGED : Outcome.ACCEPTED;
    lines.add("the project " + name + (lines.isEmpty() ? " is unchanged" : " is imported"));
    return Verdict.of(name, outcome, null, String.join("\n", lines)).withNotes(notes);
  }
}
