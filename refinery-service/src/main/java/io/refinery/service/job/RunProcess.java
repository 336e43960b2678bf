package io.refinery.service.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.refinery.connectors.file.Scratch;
import io.refinery.contracts.job.JobRuntime;
import io.refinery.runner.JavaProcess;
import io.refinery.runner.Plugins;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The server's end of a {@link RunMain}: a JVM with its own heap and the lowest priority. */
final class RunProcess implements AutoCloseable {
  /** How the machine names files and where it has room. Nothing else is inherited. */
  private static final List<String> INHERITED =
      List.of("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "SystemRoot", Scratch.FOLDER_VARIABLE);

  private static final Path NICE = Path.of("/usr/bin/nice");
  private static final Duration TO_CLEAN_UP = Duration.ofSeconds(30);
  private static final int ERROR_BYTES = 4_000;

  private final Process process;
  private final PrintStream orders;
  private final BufferedReader events;
  private final Path errors;
  private final Map<String, String> secrets;
  private boolean committing;

  /**
   * Starts the process.
   *
   * @param secrets the environment variables that this run needs
   */
  RunProcess(RunSpec order, JobRuntime runtime, Map<String, String> secrets) throws IOException {
    this.secrets = secrets;
    errors = Path.of(order.folder(), "errors");
    ProcessBuilder builder = new ProcessBuilder(command(runtime, order.folder()));
    builder.environment().keySet().retainAll(INHERITED);
    builder.environment().putAll(secrets);
    builder.environment().put(Plugins.VARIABLE, Plugins.folder().toString());
    process = builder.redirectError(errors.toFile()).start();
    events = process.inputReader(UTF_8);
    orders = new PrintStream(process.getOutputStream(), true, UTF_8);
    orders.println(RunSpec.JSON.writeValueAsString(order));
  }

  private static List<String> command(JobRuntime runtime, String folder) {
    List<String> command = new ArrayList<>();
    if (Files.isExecutable(NICE)) {
      Collections.addAll(command, NICE.toString(), "-n", "19");
    }
    Collections.addAll(
        command,
        JavaProcess.launcher(),
        "-Xmx" + runtime.memory(),
        "-XX:ActiveProcessorCount=" + runtime.threads(),
        runtime.threads() == 1 ? "-XX:+UseSerialGC" : "-XX:+UseParallelGC",
        "-XX:+DisplayVMOutputToStderr",
        "-XX:ErrorFile=" + Path.of(folder, "crash"),
        "-Djava.io.tmpdir=" + folder,
        "-cp",
        JavaProcess.classPath(),
        RunMain.class.getName());
    return command;
  }

  /** Waits for what the process says next. Null once it has ended. */
  @Nullable RunEvent next() throws IOException {
    String line = events.readLine();
    try {
      return line == null ? null : RunSpec.JSON.readValue(line, RunEvent.class);
    } catch (JsonProcessingException e) {
      return new RunEvent.Noted(withoutSecrets(line));
    }
  }

  synchronized void commit() {
    committing = true;
    orders.println(RunSpec.COMMIT);
  }

  /** Has the process undo its work and end, unless it is committing. It does not wait. */
  synchronized void stop() {
    orders.close();
    if (!committing) {
      CompletableFuture.delayedExecutor(TO_CLEAN_UP.toSeconds(), TimeUnit.SECONDS)
          .execute(process.toHandle()::destroyForcibly);
    }
  }

  int awaitStatus() {
    return process.onExit().join().exitValue();
  }

  /** The start of what the JVM or a library printed. */
  String errors() throws IOException {
    try (InputStream in = Files.newInputStream(errors)) {
      String text = withoutSecrets(new String(in.readNBytes(16 * ERROR_BYTES), UTF_8)).strip();
      return text.substring(0, Math.min(text.length(), ERROR_BYTES));
    }
  }

  private String withoutSecrets(String text) {
    String safe = text;
    for (String secret : secrets.values()) {
      safe = secret.isBlank() ? safe : safe.replace(secret.strip(), "…");
    }
    return safe.replaceAll("(?i)(password\\d*|secret_key)=[^&\\s]+", "$1=…");
  }

  @Override
  public void close() throws IOException {
    stop();
    awaitStatus();
    events.close();
  }
}
