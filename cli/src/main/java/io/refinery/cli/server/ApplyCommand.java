package io.refinery.cli.server;

import io.refinery.cli.input.FlowFile;
import io.refinery.cli.input.ParameterOptions;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.ExitStatus;
import io.refinery.cli.terminal.Table;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.ImportPlan;
import io.refinery.contracts.report.ImportPlan.Action;
import io.refinery.contracts.report.ProjectReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.value.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = "Makes a project on the server equal to a folder. It checks all of it first.")
public final class ApplyCommand extends ServerCommand {
  private static final int DIFF_RECORDS = 1_000;

  @Parameters(paramLabel = "FOLDER", description = "The folder with project.yaml in it.")
  private Path folder = Path.of("");

  @Mixin private ParameterOptions parameters = new ParameterOptions();

  @Option(
      names = "--plan",
      description = "Shows what would change, with each flow's diff, and changes nothing.")
  private boolean plan;

  @Option(names = "--prune", description = "Deletes what the project holds and the folder lacks.")
  private boolean prune;

  @Option(
      names = "--force",
      description = "Goes ahead with what cannot be undone, such as losing open rejects.")
  private boolean force;

  /** What {@code --plan --json} prints. */
  record Report(
      String project,
      List<ImportPlan.Item> items,
      Map<String, DiffReport> diffs,
      List<String> notes) {}

  @Override
  public void run() {
    ProjectSources sources = new ProjectSources(folder, parameters);
    if (plan) {
      Report report =
          report(
              sources.packed(
                  zip -> client().sendZip("import-plans?prune=" + prune, zip, ImportPlan.class)),
              sources);
      print(report, () -> describe(report));
    } else {
      print(
          sources.packed(
              zip ->
                  client()
                      .sendZip("projects?prune=" + prune + "&force=" + force, zip, Verdict.class)));
    }
  }

  private Report report(ImportPlan found, ProjectSources sources) {
    List<String> notes = new ArrayList<>(found.notes());
    Map<String, DiffReport> diffs = new LinkedHashMap<>();
    for (ImportPlan.Item item : found.items()) {
      FlowFile flow =
          item.kind().equals("flow") && item.action() != Action.KEEP
              ? sources.flows().get(item.name())
              : null;
      try {
        if (flow != null) {
          diffs.put(
              item.name(),
              client()
                  .diff(item.name(), withItsBlocks(flow), flow.path().toString(), DIFF_RECORDS));
        }
      } catch (CommandFailure failure) {
        if (failure.status() != ExitStatus.REFUSED) {
          throw failure;
        }
        // The plan holds, so the flow needs something that the plan makes.
        notes.add(
            item.name()
                + " has no diff until the rest is applied: "
                + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
      }
    }
    if (!diffs.isEmpty()
        && found.items().stream()
            .anyMatch(item -> item.kind().equals("dataset") && item.action() == Action.REPLACE)) {
      notes.add("the diffs use the datasets that the server has now, not the folder's");
    }
    notes.addAll(leftOver(found));
    return new Report(found.project(), found.items(), diffs, notes);
  }

  /** The server would try the flow with the blocks that it has, which the folder may replace. */
  private static String withItsBlocks(FlowFile file) {
    return file.with(
        flow -> {
          if (flow.blocks().size() == Flow.parse(file.text()).blocks().size()) {
            return file.text();
          }
          Map<String, Object> keys = new LinkedHashMap<>(flow.node().value());
          keys.put("blocks", flow.blocks().stream().map(Node.Mapping::value).toList());
          return Json.write(keys);
        });
  }

  private List<String> leftOver(ImportPlan found) {
    List<String> notes = new ArrayList<>();
    for (ProjectReport project : client().call("GET", "projects", ProjectReport[].class)) {
      if (project.name().equals(found.project())) {
        project
            .holds()
            .forEach(
                (kinds, names) ->
                    names.stream()
                        .filter(
                            name ->
                                found.items().stream()
                                    .noneMatch(
                                        item ->
                                            item.name().equals(name)
                                                && kinds.equals(item.kind() + "s")))
                        .forEach(
                            name ->
                                notes.add(
                                    "the folder lacks "
                                        + kinds
                                        + "/"
                                        + name
                                        + ", which stays; --prune deletes it")));
      }
    }
    return notes;
  }

  private void describe(Report report) {
    Table table = new Table("ACTION", "KIND", "NAME");
    report.items().stream()
        .filter(item -> item.action() != Action.KEEP)
        .forEach(item -> table.add(item.action().toString(), item.kind(), item.name()));
    if (table.size() == 0) {
      out().println("Nothing would change in the project " + report.project() + ".");
    } else {
      table.print(out());
    }
    for (ImportPlan.Item item : report.items()) {
      DiffReport diff = item.kind().equals("flow") ? report.diffs().get(item.name()) : null;
      if (diff != null
          || item.loss() != null
          || (item.action() != Action.KEEP && !item.effects().isEmpty())) {
        out().println();
        out().println(Terminal.line(item.kind() + " " + item.name() + ":"));
        item.effects().forEach(effect -> out().println(Terminal.lines("note: " + effect)));
      }
      if (item.loss() != null) {
        out().println(Terminal.lines("needs --force: " + item.loss()));
      }
      if (diff != null) {
        new DiffPrinter(out()).print(diff);
      }
    }
    report.notes().forEach(each -> note("note: " + each));
  }
}
