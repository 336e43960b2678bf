package io.refinery.cli.server;

import static java.util.Objects.requireNonNullElse;

import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.TraceReport;
import io.refinery.contracts.report.TraceReport.TraceChange;
import io.refinery.contracts.report.TraceReport.TraceOutput;
import io.refinery.contracts.report.TraceReport.TraceStep;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "trace", description = "Shows what each step did to a record, and where it ended.")
public final class TraceCommand extends ServerCommand {
  @Parameters(paramLabel = "NAME", description = "The flow.")
  private String name = "";

  @ArgGroup(multiplicity = "1")
  private Wanted wanted = new Wanted();

  static final class Wanted {
    @Option(
        names = "--origin",
        paramLabel = "TOPIC/PARTITION/OFFSET",
        description = "A source record, or an output or a reject that was made of one.")
    @Nullable String origin;

    @Option(names = "--key", paramLabel = "KEY", description = "The newest record with this key.")
    String key = "";
  }

  @Override
  public void run() {
    String query =
        wanted.origin == null
            ? "key=" + ServerClient.encode(wanted.key)
            : "origin=" + ServerClient.encode(wanted.origin);
    TraceReport trace =
        client()
            .call(
                "GET",
                "flows/" + ServerClient.checked(name) + "/trace?" + query,
                TraceReport.class);
    print(trace, () -> lines(trace).forEach(line -> out().println(Terminal.line(line))));
  }

  static List<String> lines(TraceReport trace) {
    List<String> lines = new ArrayList<>();
    lines.add(
        trace.origin()
            + ": "
            + trace.result()
            + (trace.step() == null ? "" : " at " + trace.step())
            + (trace.version() == null ? "" : ", under version " + trace.version()));
    trace
        .datasets()
        .forEach((dataset, version) -> lines.add("dataset " + dataset + ": version " + version));
    if (trace.key() != null) {
      lines.add("key: " + trace.key());
    }
    if (trace.record() != null) {
      lines.add("record: " + trace.record());
    }
    for (TraceStep step : trace.steps()) {
      lines.add(
          "  "
              + step.id()
              + ": "
              + step.outcome()
              + (step.note() == null ? "" : " (" + step.note() + ")"));
      step.changes()
          .forEach(change -> lines.add("    " + change.column() + ": " + describe(change)));
    }
    for (TraceOutput output : trace.outputs()) {
      lines.add(
          "output "
              + output.position()
              + ": "
              + requireNonNullElse(output.value(), "(a tombstone)"));
    }
    trace.notes().forEach(note -> lines.add("note: " + note));
    if (!trace.others().isEmpty()) {
      lines.add("earlier with this key: " + String.join(", ", trace.others()));
    }
    return lines;
  }

  private static String describe(TraceChange change) {
    return change.known()
        ? requireNonNullElse(change.before(), "(absent)")
            + " -> "
            + requireNonNullElse(change.after(), "(absent)")
        : "(not known)";
  }
}
