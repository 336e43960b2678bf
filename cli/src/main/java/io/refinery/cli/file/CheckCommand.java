package io.refinery.cli.file;

import io.refinery.cli.FlowFile;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Heading;
import io.refinery.engine.step.Environment;
import io.refinery.runner.DatasetFiles;
import io.refinery.runner.FlowInput;
import io.refinery.runner.FlowOutput;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code refinery check}. */
@Command(name = "check", description = "Checks a flow and shows its columns, running nothing.")
public final class CheckCommand implements Runnable {
  @Spec private CommandSpec command = CommandSpec.create();
  @Mixin private FlowArguments arguments = new FlowArguments();

  @Override
  public void run() {
    FlowFile file = FlowFile.load(arguments.flow);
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
        .forEach(target -> FlowOutput.of(target, file.path()));
    FlowInput input = FlowInput.of(flow, file.path(), arguments.input(), arguments.datasets);
    Heading heading = Heading.UNKNOWN;
    List<TypedColumn> columns = List.of();
    if (input != null && (arguments.input() != null || Files.exists(input.path()))) {
      try (RowSource source = input.open(note)) {
        heading = source.heading();
        columns = source.columns();
      }
    } else {
      note.accept(
          (input == null ? "the source is not at hand" : input.path() + " is not there")
              + ", so its columns are taken on trust; --input checks against a file");
    }
    try (DatasetFiles files = new DatasetFiles(arguments.datasets, note)) {
      Datasets datasets = arguments.datasets.isEmpty() ? Datasets.UNSEEN : files;
      Plan plan =
          Plan.compile(
              flow,
              heading,
              flow.source().isStream()
                  ? Environment.stream(datasets)
                  : Environment.bounded(datasets));
      plan.notes().forEach(problem -> note.accept(file.render(problem)));
      return new CheckReport(flow.name(), columns, plan.heading(), notes);
    }
  }
}
