package io.refinery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** A started process, whose two outputs go to files. */
public record Running(Process process, Path outFile, Path errFile) implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** The files are made in the folder, which is also where the process runs. */
  public static Running start(Path folder, List<String> command) {
    try {
      Path out = Files.createTempFile(folder, "process", ".out");
      return start(folder, command, out, Files.createTempFile(folder, "process", ".err"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same, adding to these files, which may be one. */
  public static Running start(Path folder, List<String> command, Path out, Path err) {
    try {
      ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
      builder.redirectOutput(Redirect.appendTo(out.toFile()));
      builder.redirectError(Redirect.appendTo(err.toFile()));

      Process process = builder.start();
      // So that a failed test leaves no server behind.
      Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
      return new Running(process, out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The command that starts a JVM like this one. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  public String out() {
    return read(outFile);
  }

  public String err() {
    return read(errFile);
  }

  /** Waits until the output has a match for the pattern, and fails if the process ends first. */
  public Running awaitOutput(String pattern) {
    Pattern wanted = Pattern.compile(pattern);
    await().atMost(PATIENCE).until(() -> !process.isAlive() || wanted.matcher(out()).find());
    if (!wanted.matcher(out()).find()) {
      throw new IllegalStateException("ended without printing " + pattern + ":\n" + out() + err());
    }
    return this;
  }

  /** Waits for the end, and gives the exit status. */
  public int status() {
    await().atMost(PATIENCE).pollDelay(Duration.ZERO).until(() -> !process.isAlive());
    return process.exitValue();
  }

  /** Waits for the end, which must be a good one, and gives the output. */
  public String result() {
    if (status() != 0) {
      throw new IllegalStateException("ended with status " + status() + ":\n" + out() + err());
    }
    return out();
  }

  /** Waits for a good end however long that takes, and gives the output. */
  public String lateResult() {
    process.onExit().join();
    return result();
  }

  /** Sends a process a signal, such as {@code STOP}. */
  public static void signal(long pid, String name) {
    try {
      new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Does what {@code kill -9} does. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Sends SIGTERM and waits for the end. */
  @Override
  public void close() {
    process.destroy();
    status();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
