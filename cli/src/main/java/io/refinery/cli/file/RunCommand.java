package io.refinery.cli.file;

import io.refinery.cli.FlowFile;
import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.value.Json;
import io.refinery.runner.FileRun;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code refinery run}. */
@Command(
    name = "run",
    description = "Runs a flow to the end of a file or table. It needs no server.")
public final class RunCommand implements Runnable {
  @Spec private CommandSpec command = CommandSpec.create();
  @Mixin private FlowArguments arguments = new FlowArguments();

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description =
          "Writes every refined row here, in place of the flow's targets; - is JSON Lines on standard output.")
  private @Nullable Path output;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Where rejected records go. By default that is beside the output.")
  private @Nullable Path rejects;

  @Override
  public void run() {
    PrintWriter err = command.commandLine().getErr();
    FlowFile file = FlowFile.load(arguments.flow);
    FileRun.Report report =
        file.with(
            flow ->
                new FileRun(
                        flow,
                        file.path(),
                        arguments.input(),
                        output,
                        rejects,
                        arguments.datasets,
                        Connections.ofProcess())
                    .execute(
                        note -> err.println("note: " + note),
                        note -> err.println("note: " + file.render(note))));
    if (!arguments.json) {
      err.println(summary(report));
      return;
    }
    boolean outputIsTaken =
        report.outputs().stream().anyMatch(path -> path.toString().matches("-|/dev/stdout"));
    (outputIsTaken ? err : command.commandLine().getOut()).println(json(report));
  }

  private static String summary(FileRun.Report report) {
    Counts counts = report.counts();
    return String.format(
        Locale.ROOT,
        "%,d in, %,d out, %,d filtered, %,d rejected%s",
        counts.in(),
        counts.out(),
        counts.filtered(),
        counts.rejected(),
        report.rejects() == null ? "" : " (see " + report.rejects() + ")");
  }

  private static String json(FileRun.Report report) {
    Map<String, Long> counts = new LinkedHashMap<>();
    counts.put("in", report.counts().in());
    counts.put("out", report.counts().out());
    counts.put("filtered", report.counts().filtered());
    counts.put("rejected", report.counts().rejected());
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("counts", counts);
    json.put("outputs", report.outputs().stream().map(Path::toString).toList());
    json.put("rejects", report.rejects() == null ? null : report.rejects().toString());
    return Json.write(json);
  }
}
