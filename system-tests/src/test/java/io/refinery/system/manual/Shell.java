package io.refinery.system.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.system.manual.Guide.Command;
import io.refinery.system.manual.Guide.Instruction;
import io.refinery.system.manual.Guide.Save;
import io.refinery.testing.FreePorts;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A reader's terminal, in an installation's folder, with {@code refinery} on its path. */
final class Shell implements AutoCloseable {
  /** Commands that change nothing, which a reader repeats until the flow has caught up. */
  private static final Pattern LOOKS =
      Pattern.compile("kcat .*-C |refinery (status|rejects|trace|profile|drift) ");

  private final Installation installation;
  private final Path log;
  private final int port = FreePorts.take(1)[0];
  private final Running commands;

  /** The variables, each as {@code NAME=value}, hold for every {@code refinery} command. */
  Shell(Installation installation, List<String> variables, Path log) throws IOException {
    this.installation = installation;
    this.log = log;
    Path client =
        Files.writeString(installation.folder().resolve("refinery"), CommandServer.CLIENT);
    Files.setPosixFilePermissions(client, PosixFilePermissions.fromString("rwx------"));

    // As the launcher has it for a backfill.
    Path jars = Built.ROOT.resolve("refinery-service/target/quarkus-app/lib");
    String classes =
        "%1$s/cli/target/refinery.jar:%2$s/main/*:%2$s/boot/*:%1$s/system-tests/target/test-classes"
            .formatted(Built.ROOT, jars);
    List<String> command = new ArrayList<>(List.of("env", "REFINERY_SERVER=" + installation.url()));
    command.addAll(variables);
    command.addAll(List.of(Running.java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", classes, CommandServer.class.getName(), String.valueOf(port)));
    commands = Running.start(installation.folder(), command, log, log).awaitOutput("listening");
  }

  void follow(Guide guide) throws IOException, InterruptedException {
    for (Instruction instruction : guide.instructions()) {
      if (instruction instanceof Save save) {
        Path file = installation.folder().resolve(save.file());
        Files.createDirectories(file.getParent());
        Files.writeString(file, save.text());
      } else if (instruction instanceof Command command) {
        if (guide.needsServer() && LOOKS.matcher(command.line()).find()) {
          await()
              .atMost(Duration.ofMinutes(2))
              .pollDelay(Duration.ZERO)
              .pollInterval(Duration.ofMillis(500))
              .untilAsserted(() -> run(command));
        } else {
          run(command);
        }
      }
    }
  }

  private void run(Command command) throws IOException, InterruptedException {
    String line = command.line().replace("localhost:9092", installation.bootstrap());
    ProcessBuilder bash =
        new ProcessBuilder("timeout", "120", "bash", "-o", "pipefail", "-c", line);
    bash.directory(installation.folder().toFile()).redirectErrorStream(true);
    bash.environment().put("COMMAND_PORT", String.valueOf(port));
    bash.environment().put("PATH", installation.folder() + ":" + System.getenv("PATH"));
    Process process = bash.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.waitFor();

    assertThat(command.accepts(status, output))
        .withFailMessage(
            "$ %s%nended with status %d, and printed:%n%s%nThe page shows:%n%s%n%s",
            command.line(), status, output, command.shown(), Files.readString(log))
        .isTrue();
  }

  @Override
  public void close() {
    commands.close();
  }
}
