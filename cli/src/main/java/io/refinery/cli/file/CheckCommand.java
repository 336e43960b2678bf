package io.refinery.cli.file;

import io.refinery.cli.input.FlowFile;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.table.TableSinks;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.runner.DatasetFiles;
import io.refinery.runner.FirstRecords;
import io.refinery.runner.FlowInput;
import io.refinery.runner.FlowOutput;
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
        .filter(target -> target.file() != null && !flow.source().isStream())
        .filter(target -> isAtHand(target.connection(), note))
        .forEach(target -> FlowOutput.of(target, file.path(), connections));
    try (RowSource source = open(flow, file, note);
        DatasetFiles files = new DatasetFiles(arguments.datasets, note)) {
      Datasets datasets = arguments.datasets.isEmpty() ? Datasets.UNSEEN : files;
      Plan plan =
          Plan.compile(
              flow,
              source == null ? RowSchema.UNKNOWN : source.rowSchema(),
              flow.source().isStream()
                  ? Environment.stream(datasets)
                  : Environment.bounded(datasets));
      if (source != null) {
        FirstRecords.showTo(plan, source);
      }
      plan.notes().forEach(problem -> note.accept(file.render(problem)));
      try (TableSinks tables = new TableSinks(connections, source, note)) {
        flow.targets().stream()
            .filter(target -> target.table() != null && isAtHand(target.connection(), note))
            .forEach(target -> tables.open(target, plan.rowSchema()));
      }
      List<TypedColumn> columns = source == null ? List.of() : source.columns();
      return new CheckReport(flow.name(), columns, plan.rowSchema(), notes);
    }
  }

  private @Nullable RowSource open(Flow flow, FlowFile file, Consumer<String> note) {
    if (arguments.input() == null && !isAtHand(flow.source().connection(), note)) {
      return null;
    } else if (arguments.input() == null && flow.source().isDatabase()) {
      return TableSource.of(flow.source(), connections);
    }
    FlowInput input =
        FlowInput.of(flow, file.path(), arguments.input(), arguments.datasets, connections);
    Path path = input == null ? null : input.place().path();
    if (input != null && (arguments.input() != null || path == null || Files.exists(path))) {
      return input.open(note);
    }
    note.accept(
        (input == null ? "the source is not at hand" : path + " is not there")
            + ", so its columns are taken on trust; --input checks against a file");
    return null;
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
}
