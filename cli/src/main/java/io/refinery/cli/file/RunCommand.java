package io.refinery.cli.file;

import io.refinery.cli.input.FlowFile;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.ProgressBar;
import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.job.MaxRejected;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.value.Json;
import io.refinery.runner.FileRun;
import io.refinery.runner.InputFiles;
import io.refinery.runner.RunMeter;
import io.refinery.runner.TopicSinks;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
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
  private static final String STANDARD_OUTPUT = "-|/dev/stdout";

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

  @Option(
      names = "--max-rejected",
      paramLabel = "LIMIT",
      description =
          "Writes nothing, and fails, if more records are rejected: a number, or a share such as 5%%. By default only a run that would replace rows fails, if it rejects most of its own.")
  private @Nullable String maxRejected;

  @Option(
      names = "--bootstrap",
      paramLabel = "HOST:PORT",
      description = "Writes the flow's topic targets to this Kafka cluster, in one transaction.")
  private @Nullable String bootstrap;

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "The schema registry of those topics. The default is REFINERY_REGISTRY_URL.")
  private String registry = System.getenv().getOrDefault("REFINERY_REGISTRY_URL", "");

  @Override
  public void run() {
    PrintWriter err = command.commandLine().getErr();
    if (output == null && !arguments.at.isEmpty()) {
      throw CommandFailure.refused(
          "--at takes rows in place of the targets, so name a file for them with --output");
    } else if (output != null && bootstrap != null) {
      throw CommandFailure.refused(
          "--output replaces the topics that --bootstrap is for; give one of them");
    }
    FlowFile file = arguments.parameters.loadOnly(arguments.flow);
    FileRun.Report report = file.with(flow -> run(flow, file, err));
    if (!arguments.json) {
      if (report.sources().size() > 1) {
        report.sources().forEach((name, counts) -> err.println(name + ": " + counts.summary()));
      }
      err.println(summary(report));
      return;
    }
    boolean outputIsTaken =
        report.outputs().stream().anyMatch(path -> path.matches(STANDARD_OUTPUT));
    (outputIsTaken ? err : command.commandLine().getOut()).println(json(report));
  }

  private FileRun.Report run(Flow flow, FlowFile file, PrintWriter err) {
    RunMeter meter = new RunMeter();
    boolean rowsOnOutput =
        Stream.concat(Stream.of(output), flow.targets().stream().map(Target::file))
            .anyMatch(name -> String.valueOf(name).matches(STANDARD_OUTPUT));
    try (ProgressBar bar = new ProgressBar(err, meter::progress, rowsOnOutput);
        TopicSinks topics = bootstrap == null ? null : connect(bootstrap)) {
      return new FileRun(
              flow,
              file.path(),
              InputFiles.parse(arguments.inputs, flow),
              output,
              arguments.at,
              rejects,
              arguments.datasets,
              Connections.ofProcess(),
              rejectLimit())
          .execute(
              note -> bar.println("note: " + note),
              note -> bar.println("note: " + file.render(note)),
              meter,
              null,
              topics);
    }
  }

  /** The launcher adds the service's jars when it sees the option. */
  private TopicSinks connect(String brokers) {
    // Those jars bring the service's logger, and a command logs nothing.
    System.setProperty("slf4j.provider", "org.slf4j.nop.NOPServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
    System.setProperty("org.jboss.logging.provider", "slf4j");
    return ServiceLoader.load(TopicSinks.Provider.class)
        .findFirst()
        .orElseThrow(
            () ->
                CommandFailure.failed(
                    "Kafka's client is missing; start Refinery with ./refinery, which adds it"))
        .connect(brokers, registry.isBlank() ? null : registry);
  }

  private @Nullable MaxRejected rejectLimit() {
    try {
      return maxRejected == null ? null : MaxRejected.parse(maxRejected);
    } catch (IllegalArgumentException unfit) {
      throw CommandFailure.refused("--max-rejected: " + unfit.getMessage());
    }
  }

  private static String summary(FileRun.Report report) {
    return report.counts().summary()
        + (report.rejects() == null ? "" : " (see " + report.rejects() + ")");
  }

  private static Map<String, Long> asJson(Counts counts) {
    Map<String, Long> json = new LinkedHashMap<>();
    json.put("in", counts.in());
    json.put("out", counts.out());
    json.put("filtered", counts.filtered());
    json.put("rejected", counts.rejected());
    return json;
  }

  private static String json(FileRun.Report report) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("counts", asJson(report.counts()));
    if (report.sources().size() > 1) {
      Map<String, Object> sources = new LinkedHashMap<>();
      report.sources().forEach((name, counts) -> sources.put(name, asJson(counts)));
      json.put("sources", sources);
    }
    json.put("outputs", report.outputs());
    json.put("rejects", report.rejects() == null ? null : report.rejects().toString());
    return Json.write(json);
  }
}
