package io.refinery.cli.file;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.plan.FlowGraph;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.runner.DatasetFiles;
import io.refinery.runner.InputFiles;
import io.refinery.runner.RunSources;
import io.refinery.runner.SourceOpener;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a command looks at: a file as it is, or the output of a flow. */
record Subject(Flow flow, Plan plan, RunSources sources) {
  static <T> T open(FlowArguments arguments, Consumer<String> notes, Function<Subject, T> looking) {
    if (isFlow(arguments.flow)) {
      return arguments
          .parameters
          .loadOnly(arguments.flow)
          .with(flow -> open(arguments.sourcesOf(flow), arguments, notes, looking));
    }
    return open(
        new SourceOpener(
            Flow.parse("{name: file, source: {file: given}}"),
            arguments.flow,
            InputFiles.of(arguments.flow),
            arguments.datasets,
            Connections.ofProcess(),
            null),
        arguments,
        notes,
        looking);
  }

  static boolean isFlow(Path file) {
    return file.toString().matches("(?i).*\\.ya?ml");
  }

  private static <T> T open(
      SourceOpener opener,
      FlowArguments arguments,
      Consumer<String> notes,
      Function<Subject, T> looking) {
    Flow flow = opener.flow();
    FlowGraph graph =
        arguments.at.isEmpty()
            ? FlowGraph.of(flow).requireSound()
            : FlowGraph.upTo(flow, arguments.at);
    if (!graph.hasOneOutput()) {
      throw CommandFailure.refused(
          Terminal.line(
              "the flow's targets get different rows; choose with --at, such as one of: "
                  + String.join(", ", graph.outputs())));
    } else if (opener.inputs().unnamed() == null
        && graph.sourcesInUse().stream().anyMatch(opener::needsServer)) {
      throw CommandFailure.refused(
          "give a file of the source's records with --input"
              + (flow.sources().size() > 1 ? " NAME=FILE" : ""));
    }
    try (RunSources sources = opener.open(graph, notes);
        DatasetFiles datasets = new DatasetFiles(arguments.datasets, notes)) {
      return looking.apply(
          new Subject(
              flow,
              Plan.compile(flow, graph, sources.rowSchemas(), Environment.bounded(datasets)),
              sources));
    }
  }

  /** The column that an option names, or a refusal. Any name will do where not all are known. */
  static Column column(RowSchema rowSchema, String name) {
    Column found = rowSchema.at(name);
    if (found == null && rowSchema.isClosed()) {
      String choices =
          Objects.requireNonNullElse(
              Spelling.suggest(name, rowSchema.paths().stream().map(Column::name).toList()),
              "there are none");
      throw CommandFailure.refused(
          Terminal.line("there is no column \"" + name + "\"; " + choices));
    }
    return found == null ? new Column(name, Type.ANY) : found;
  }
}
