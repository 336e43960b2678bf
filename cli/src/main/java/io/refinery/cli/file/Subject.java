package io.refinery.cli.file;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.runner.DatasetFiles;
import io.refinery.runner.FlowInput;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a command looks at: a file as it is, or the output of a flow. */
record Subject(Flow flow, Plan plan, RowSource source) {
  static <T> T open(FlowArguments arguments, Consumer<String> notes, Function<Subject, T> looking) {
    if (isFlow(arguments.flow)) {
      return arguments
          .parameters
          .loadOnly(arguments.flow)
          .with(flow -> open(flow, arguments.input(), arguments, notes, looking));
    }
    return open(
        Flow.parse("{name: file, source: {file: given}}"),
        arguments.flow,
        arguments,
        notes,
        looking);
  }

  static boolean isFlow(Path file) {
    return file.toString().matches("(?i).*\\.ya?ml");
  }

  private static <T> T open(
      Flow flow,
      @Nullable Path replacement,
      FlowArguments arguments,
      Consumer<String> notes,
      Function<Subject, T> looking) {
    FlowInput input =
        FlowInput.of(
            flow, arguments.flow, replacement, arguments.datasets, Connections.ofProcess());
    if (input == null) {
      throw CommandFailure.refused("give a file of the source's records with --input");
    }
    try (RowSource source = input.open(notes);
        DatasetFiles datasets = new DatasetFiles(arguments.datasets, notes)) {
      return looking.apply(
          new Subject(
              flow, Plan.compile(flow, source.rowSchema(), Environment.bounded(datasets)), source));
    }
  }

  /** The column that an option names, or a refusal. Any name will do where not all are known. */
  static Column column(RowSchema rowSchema, String name) {
    Column found = rowSchema.find(name);
    if (found == null && rowSchema.isClosed()) {
      String choices =
          Objects.requireNonNullElse(Spelling.suggest(name, rowSchema.names()), "there are none");
      throw CommandFailure.refused(
          Terminal.line("there is no column \"" + name + "\"; " + choices));
    }
    return found == null ? new Column(name, Type.ANY) : found;
  }
}
