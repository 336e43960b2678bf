package io.refinery.cli.up;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.cli.terminal.ExitStatus;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.Diagnosis;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    description = {
      "Checks an existing Kafka cluster, registry and Connect worker, and says what to change.",
      "It takes the services' REFINERY_KAFKA_* variables, and creates nothing."
    })
public final class DoctorCommand implements Callable<Integer> {
  @Spec private CommandSpec command = CommandSpec.create();

  @Option(
      names = "--bootstrap",
      paramLabel = "HOST:PORT",
      description = "The brokers. Default: REFINERY_KAFKA_BOOTSTRAP_SERVERS, or localhost:9092.")
  private @Nullable String bootstrap;

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "The schema registry. Default: REFINERY_REGISTRY_URL.")
  private @Nullable String registry;

  @Option(
      names = "--connect",
      paramLabel = "URL",
      description = "The Kafka Connect cluster. Default: REFINERY_CONNECT_URL.")
  private @Nullable String connect;

  @Option(
      names = "--source",
      paramLabel = "TOPIC",
      description = "Also checks that a flow may read this topic.")
  private List<String> sources = new ArrayList<>();

  @Option(
      names = "--target",
      paramLabel = "TOPIC",
      description = "Also checks that a flow may write this topic.")
  private List<String> targets = new ArrayList<>();

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  private record Report(long problems, List<Diagnosis> checks) {}

  @Override
  public Integer call() {
    PrintWriter out = command.commandLine().getOut();
    List<Diagnosis> checks = new ArrayList<>();
    new Doctor(bootstrap, registry, connect)
        .checkAll(
            sources,
            targets,
            found -> {
              checks.add(found);
              if (!json) {
                print(found, out);
              }
            });
    long problems = checks.stream().filter(c -> c.result() == Diagnosis.Result.PROBLEM).count();
    if (json) {
      out.println(
          Terminal.line(new ObjectMapper().valueToTree(new Report(problems, checks)).toString()));
    } else {
      out.println(problems == 1 ? "1 problem" : (problems == 0 ? "No" : problems) + " problems");
    }
    return problems == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static void print(Diagnosis found, PrintWriter out) {
    out.printf("%-7s  %-12s  %s%n", found.result(), found.check(), Terminal.line(found.message()));
    if (found.fix() != null) {
      out.printf("%23sfix: %s%n", "", Terminal.line(found.fix()));
    }
  }
}
