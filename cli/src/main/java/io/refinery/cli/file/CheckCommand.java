package io.refinery.cli.file;

import io.refinery.cli.input.FlowFile;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.folder.FileSet;
import io.refinery.connectors.table.TableSinks;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.step.Environment;
import io.refinery.runner.DatasetFiles;
import io.refinery.runner.FirstRecords;
import io.refinery.runner.FlowInput;
import io.refinery.runner.FlowOutput;
import io.refinery.runner.RunSources;
import io.refinery.runner.SourceOpener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code refinery check}. */
@Command(
    name = "check",
    description =
        "Checks a flow and shows its columns, or checks a folder of flows. It runs nothing.")
public final class CheckCommand implements Runnable {
  @Spec private CommandSpec command = CommandSpec.create();
  @Mixin private FlowArguments arguments = new FlowArguments();

  private final Connections connections = Connections.ofProcess();

  @Override
  public void run() {
    if (Files.isDirectory(arguments.flow)) {
      new FolderCheck(arguments, this::check).run(command.commandLine().getOut());
      return;
    }
    FlowFile file = arguments.parameters.loadOnly(arguments.flow);
    CheckReport report = file.with(flow -> check(flow, file));
    command.commandLine().getOut().println(arguments.json ? report.json() : report.text());
  }

  private CheckReport check(Flow flow, FlowFile file) {
    List<String> notes = new ArrayList<>();
    Consumer<String> note =
        text -> {
          notes.add(text);
          command.commandLine().getErr().println("note: " + text);
        };
    flow.targets().stream()
        .filter(target -> target.file() != null && !flow.isStream())
        .filter(target -> isAtHand(target.connection(), note))
        .forEach(target -> FlowOutput.of(target, file.path(), connections));
    FlowGraph graph =
        arguments.at.isEmpty() ? FlowGraph.of(flow) : FlowGraph.upTo(flow, arguments.at);
    SourceOpener opener = arguments.sourcesOf(flow);
    try (RunSources sources = opener.open(graph, place -> isAtHand(opener, place, note), note);
        DatasetFiles files = new DatasetFiles(arguments.datasets, note)) {
      Datasets datasets = arguments.datasets.isEmpty() ? Datasets.UNSEEN : files;
      Plan plan =
          Plan.compile(
              flow,
              graph,
              sources.rowSchemas(),
              flow.isStream() ? Environment.stream(datasets) : Environment.bounded(datasets));
      FirstRecords.showTo(plan, sources);
      plan.notes().forEach(problem -> note.accept(file.render(problem)));
      try (TableSinks tables = new TableSinks(connections, null, note)) {
        sources.all().forEach(tables::keepApartFrom);
        for (int place = 0; arguments.at.isEmpty() && place < flow.targets().size(); place++) {
          Target target = flow.targets().get(place);
          if (target.table() != null && isAtHand(target.connection(), note)) {
            tables.open(target, plan.rowSchema(place));
          }
        }
      }
      return CheckReport.of(flow, sources, plan, notes);
    }
  }

  /** Whether a source for which no file stands in can be read. */
  private boolean isAtHand(SourceOpener opener, int place, Consumer<String> note) {
    Source source = opener.flow().source(place);
    if (!isAtHand(source.connection(), note)) {
      return false;
    }
    FlowInput input = opener.file(place);
    Path path = input == null ? null : input.place().path();
    if (source.isDatabase()
        || (input != null && (path == null || Files.exists(path) || hasFiles(input)))) {
      return true;
    }
    String name =
        opener.flow().sources().size() > 1 ? opener.flow().sourceNames().get(place) : null;
    note.accept(
        (input == null
                ? "the source " + (name == null ? "" : name + " ") + "is not at hand"
                : path + " is not there")
            + ", so its columns are taken on trust; --input "
            + (name == null ? "" : name + "=FILE ")
            + "checks against a file");
    return false;
  }

  private boolean isAtHand(@Nullable String connection, Consumer<String> note) {
    if (connection == null || connections.find(connection) != null) {
      return true;
    }
    note.accept(
        "connection \"%s\" is not at hand, so what it holds is taken on trust; %s"
            .formatted(connection, connections.fixForMissing(connection)));
    return false;
  }

  private static boolean hasFiles(FlowInput input) {
    FileSet files = input.place().files();
    return files != null && !files.entries().isEmpty();
  }
}
