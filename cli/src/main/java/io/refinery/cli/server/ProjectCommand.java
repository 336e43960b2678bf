package io.refinery.cli.server;

import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.ImportPlan;
import io.refinery.contracts.report.ProjectReport;
import io.refinery.contracts.report.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "project",
    description = "Keeps projects, which hold flows, datasets, connections and jobs.",
    subcommands = {
      ProjectCommand.Create.class,
      ProjectCommand.ListAll.class,
      ProjectCommand.Show.class,
      ProjectCommand.Export.class,
      ProjectCommand.Import.class,
      ProjectCommand.Delete.class
    })
public final class ProjectCommand {
  static String path(String project) {
    return "projects/" + ServerClient.checked(project);
  }

  abstract static class OnProject extends ServerCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The project.")
    String name = "";
  }

  @Command(name = "create", description = "Creates a project.")
  static final class Create extends OnProject {
    @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
    private @Nullable String description;

    @Option(names = "--replace", description = "Replaces the description, if the project exists.")
    private boolean replace;

    @Override
    public void run() {
      String described =
          description == null ? "" : "&description=" + ServerClient.encode(description);
      print(client().call("PUT", path(name) + "?replace=" + replace + described, Verdict.class));
    }
  }

  @Command(name = "list", description = "Lists the projects.")
  static final class ListAll extends ServerCommand {
    @Override
    public void run() {
      List<ProjectReport> projects =
          List.of(client().call("GET", "projects", ProjectReport[].class));
      List<String> headings = new ArrayList<>(List.of("PROJECT"));
      projects.get(0).holds().keySet().forEach(kind -> headings.add(kind.toUpperCase(Locale.ROOT)));
      Table table = new Table(headings.toArray(String[]::new));
      for (ProjectReport project : projects) {
        Stream<Integer> counts = project.holds().values().stream().map(List::size);
        table.add(Stream.concat(Stream.of(project.name()), counts).toArray());
      }
      print(projects, () -> table.print(out()));
    }
  }

  @Command(name = "show", description = "Shows what a project holds.")
  static final class Show extends OnProject {
    @Override
    public void run() {
      ProjectReport project = client().call("GET", path(name), ProjectReport.class);
      Table table = new Table("PROJECT", project.name());
      table.add("description", project.description());
      project
          .holds()
          .forEach(
              (kind, names) -> table.add(kind, names.isEmpty() ? null : String.join(", ", names)));
      print(project, () -> table.print(out()));
    }
  }

  @Command(name = "export", description = "Writes a project to a folder of YAML, without secrets.")
  static final class Export extends OnProject {
    @Parameters(index = "1", paramLabel = "FOLDER", description = "A new or empty folder.")
    private Path folder = Path.of("");

    @Option(names = "--replace", description = "Writes over an earlier export in the folder.")
    private boolean replace;

    @Override
    public void run() {
      ProjectFolder target = new ProjectFolder(folder);
      if (!replace) {
        target.requireEmpty();
      }
      List<String> written = target.unpack(client().download(path(name) + "/export"));
      target.files().stream()
          .filter(file -> !written.contains(file))
          .forEach(
              file ->
                  note(
                      "note: "
                          + file
                          + " is not of this export; remove it, or an import takes it along"));
      print(
          Map.of("name", name, "files", written),
          () -> out().println(Terminal.line("the project " + name + " is exported to " + folder)));
    }
  }

  @Command(name = "import", description = "Checks an exported folder, then applies what differs.")
  static final class Import extends ServerCommand {
    @Parameters(paramLabel = "FOLDER", description = "The folder with project.yaml in it.")
    private Path folder = Path.of("");

    @Option(
        names = "--as",
        paramLabel = "NAME",
        description = "Makes a copy, as a project of this name.")
    private @Nullable String as;

    @Option(names = "--plan", description = "Shows what would change, and changes nothing.")
    private boolean plan;

    @Option(
        names = "--force",
        description = "Goes ahead with what cannot be undone, such as replacing a draft's charts.")
    private boolean force;

    @Override
    public void run() {
      String query = "?force=" + force + (as == null ? "" : "&as=" + ServerClient.checked(as));
      ProjectFolder source = new ProjectFolder(folder);
      if (plan) {
        ImportPlan found =
            source.packed(zip -> client().sendZip("import-plans" + query, zip, ImportPlan.class));
        print(found, () -> describe(found));
      } else {
        print(source.packed(zip -> client().sendZip("projects" + query, zip, Verdict.class)));
      }
    }

    private void describe(ImportPlan found) {
      Table table = new Table("ACTION", "KIND", "NAME");
      found.items().forEach(item -> table.add(item.action().toString(), item.kind(), item.name()));
      print(table, "There is nothing to import.");
      for (ImportPlan.Item item : found.items()) {
        item.effects().forEach(effect -> note("note: " + item.name() + ": " + effect));
        if (item.loss() != null) {
          note("needs --force: " + item.loss());
        }
      }
      found.notes().forEach(each -> note("note: " + each));
    }
  }

  @Command(name = "delete", description = "Removes a project that is empty.")
  static final class Delete extends OnProject {
    @Option(names = "--force", description = "Removes all that it holds too.")
    private boolean force;

    @Override
    public void run() {
      print(client().call("DELETE", path(name) + "?force=" + force, Verdict.class));
    }
  }
}
