package io.refinery.service.project;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.ImportPlan;
import io.refinery.contracts.report.ProjectReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * What users may ask about projects, of any instance. A request that is not met is {@link
 * DeclinedException}.
 */
public final class Projects {
  /** Writes a project, as it was at one moment, to a stream. */
  public interface Export {
    void writeTo(OutputStream out) throws IOException;
  }

  private final CatalogFollower follower;
  private final Definitions definitions;
  private final ProjectContents contents;
  private final Function<String, Path> workspaceOf;
  private final DefinitionContent themselves;

  /** Adds every kind of definition to the contents. */
  public Projects(
      CatalogFollower follower,
      Definitions definitions,
      DefinitionDecisions decisions,
      ProjectContents contents,
      Function<String, Path> workspaceOf) {
    this.workspaceOf = workspaceOf;
    this.follower = follower;
    this.definitions = definitions;
    this.contents = contents;
    themselves = new DefinitionContent(ProjectRules.KIND, definitions, decisions);
    decisions.rules().stream()
        .filter(rules -> !rules.kind().equals(ProjectRules.KIND))
        .forEach(
            rules -> contents.add(new DefinitionContent(rules.kind(), definitions, decisions)));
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
    contents.kinds().forEach(content -> held.put(content.folder(), content.names(catalog, name)));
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
      throw DeclinedException.refused(
          name, "the project " + name + " always exists; choose another name");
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
    List<String> held = contents.describe(catalog, name, (content, each) -> true);
    if (name.equals(Flow.DEFAULT_PROJECT)) {
      throw DeclinedException.refused(
          name, "the project " + name + " always exists; delete what it holds one by one");
    } else if (!held.isEmpty() && !force) {
      throw DeclinedException.refused(
          name,
          "the project %s still holds %s; to delete all that too, add --force"
              .formatted(name, DefinitionDecisions.some(held)));
    }
    List<ProjectChange> moves = new ArrayList<>();
    for (ProjectContent content : contents.kinds()) {
      content.names(catalog, name).forEach(each -> moves.add(0, content.removal(name, each)));
    }
    moves.add(themselves.removal(name, name));
    List<Finding> notes =
        ProjectChange.makeAll(name, ProjectChange.rehearseAll(name, moves, catalog)).stream()
            .flatMap(each -> each.notes().stream())
            .toList();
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
      for (ProjectContent content : contents.kinds()) {
        for (String each : content.names(catalog, name)) {
          content.export(catalog, name, each, export);
        }
      }
      new ProjectUploads(workspaceOf.apply(name)).export(catalog, name, export);
      // Only now, so that an export that broke off cannot pass for a whole one.
      zip.close();
    };
  }

  /** Says what an import would change. A name makes it a copy under that name. */
  public ImportPlan planImport(InputStream zip, @Nullable String as, boolean prune) {
    return withImport(zip, as, prune, ProjectImport::plan);
  }

  public Verdict importFrom(InputStream zip) {
    return importFrom(zip, null, null, false, false);
  }

  /**
   * Checks all that an export holds, then applies what differs.
   *
   * @param planId holds it to the changes that this plan showed
   * @param force consents to what cannot be undone
   * @param prune deletes what the project holds and the export lacks
   */
  public Verdict importFrom(
      InputStream zip, @Nullable String as, @Nullable String planId, boolean force, boolean prune) {
    return withImport(zip, as, prune, rehearsed -> rehearsed.apply(planId, force));
  }

  private <T> T withImport(
      InputStream zip, @Nullable String as, boolean prune, Function<ProjectImport, T> use) {
    try (ProjectArchive archive = new ProjectArchive()) {
      archive.receive(zip);
      return use.apply(
          new ProjectImport(
              archive,
              as,
              prune,
              new ProjectImport.Destination(follower.fresh(), contents, themselves, workspaceOf)));
    } catch (DataRefusal refusal) {
      throw DeclinedException.refused("", String.valueOf(refusal.getMessage()));
    } catch (ZipException e) {
      throw DeclinedException.refused(
          "", "the import is not a whole zip file; send one like those that export gives");
    } catch (IOException e) {
      throw new DataFailure("the import could not be read", e);
    }
  }
}
