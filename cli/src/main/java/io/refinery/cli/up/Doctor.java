package io.refinery.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.contracts.report.Diagnosis;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Has the service's own code check the servers that it would be given. That takes a process with
 * the service's jars and system properties, which spares the command Kafka's client.
 */
record Doctor(@Nullable String bootstrap, @Nullable String registry, @Nullable String connect) {
  Doctor {
    ExistingServers.requireWellFormed(bootstrap, registry, connect);
  }

  /** Checks everything. A server that is not named here is the one that the settings name. */
  void checkAll(List<String> sources, List<String> targets, Consumer<Diagnosis> report) {
    List<String> checks = new ArrayList<>(List.of("all"));
    sources.forEach(topic -> checks.add("source=" + topic));
    targets.forEach(topic -> checks.add("target=" + topic));
    run(checks, report);
  }

  /** Only tries to log in, and only to the servers that are named here. */
  void checkLogins(Consumer<Diagnosis> report) {
    List<String> checks = new ArrayList<>();
    if (bootstrap != null) {
      checks.add("kafka");
    }
    if (registry != null) {
      checks.add("registry");
    }
    if (connect != null) {
      checks.add("connect");
    }
    if (!checks.isEmpty()) {
      run(checks, report);
    }
  }

  private void run(List<String> checks, Consumer<Diagnosis> report) {
    ObjectMapper json = new ObjectMapper();
    // What Java says there may repeat a password in JAVA_TOOL_OPTIONS.
    ProcessBuilder builder =
        new ProcessBuilder(command(checks)).redirectError(ProcessBuilder.Redirect.DISCARD);
    Map<String, String> variables = builder.environment();
    variables.compute("REFINERY_REGISTRY_URL", (name, set) -> registry == null ? set : registry);
    variables.compute("REFINERY_CONNECT_URL", (name, set) -> connect == null ? set : connect);
    try {
      Process process = builder.start();
      try (BufferedReader lines = process.inputReader(UTF_8)) {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          if (line.startsWith("{")) {
            report.accept(json.readValue(line, Diagnosis.class));
          }
        }
      }
      int status = process.onExit().join().exitValue();
      if (status != 0) {
        throw CommandFailure.failed("the check of the servers broke off, with status " + status);
      }
    } catch (IOException e) {
      throw CommandFailure.failed("the check of the servers cannot run: " + e.getMessage());
    }
  }

  private List<String> command(List<String> checks) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Collections.addAll(command, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    // Its heap, its agents and its management port are the service's alone.
    ChildProcess.serviceOptions().stream()
        .filter(option -> option.startsWith("-D") && !option.startsWith("-Dcom.sun.management"))
        .forEach(command::add);
    if (bootstrap != null) {
      command.add("-Drefinery.kafka.bootstrap.servers=" + bootstrap);
    }
    Path service = Home.file("refinery-service/target/quarkus-app");
    Collections.addAll(
        command,
        "-cp",
        "%1$s/app/*:%1$s/lib/main/*:%1$s/lib/boot/*".formatted(service),
        "io.refinery.service.doctor.DoctorMain");
    command.addAll(checks);
    return command;
  }
}
