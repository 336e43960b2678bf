package io.refinery.cli.up;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one child running, from a thread of its own. */
final class Supervisor {
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(20);
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(8);
  private static final Duration AFTER_GIVING_UP = Duration.ofMinutes(1);
  private static final Duration SETTLED = Duration.ofSeconds(10);
  private static final int RESTART_TRIES = 5;
  private static final Set<Integer> KILLED_OR_TERMINATED = Set.of(128 + 9, 128 + 15);

  private final ChildProcess child;
  private final DataFolder folder;
  private final PrintWriter notes;
  private final Duration patience;
  private final @Nullable Consumer<String> giveUp;

  private @Nullable Process process;
  private volatile boolean stopping;
  private volatile boolean answering;

  /**
   * @param patience how long a start may take before that is news
   * @param giveUp is told why, when the child cannot be started; null for a child that flows can do
   *     without, which is then tried again
   */
  Supervisor(
      ChildProcess child,
      DataFolder folder,
      PrintWriter notes,
      Duration patience,
      @Nullable Consumer<String> giveUp) {
    this.child = child;
    this.folder = folder;
    this.notes = notes;
    this.patience = patience;
    this.giveUp = giveUp;
  }

  void start() {
    Thread thread = new Thread(this::supervise, child.name());
    thread.setDaemon(true);
    thread.start();
  }

  /** Whether flows cannot run until this child answers. */
  boolean isAwaited() {
    return giveUp != null && !answering;
  }

  /** From now on, a child that ends stays down. */
  void stopRestarting() {
    stopping = true;
  }

  /** Asks the child to end, and kills it if it does not. */
  synchronized void stop() {
    stopping = true;
    Process running = process;
    if (running == null) {
      return;
    }
    // Process.destroy would also close the child's input, which halts it on the spot.
    running.toHandle().destroy();
    if (!Polling.until(answering ? STOP_PATIENCE : Duration.ZERO, () -> !running.isAlive())) {
      running.destroyForcibly().onExit().join();
    }
  }

  private void supervise() {
    String told = null;
    while (!stopping) {
      String reason;
      try {
        reason = keepRunning(told != null);
      } catch (IOException | InterruptedException e) {
        reason = "cannot start the " + child.name() + ": " + e.getMessage();
      }
      if (giveUp != null) {
        giveUp.accept(reason);
        return;
      } else if (!stopping && !reason.equals(told)) {
        notes.println("Flows run on, but " + reason + ". It is tried again every minute.");
      }
      told = reason;
      Polling.until(AFTER_GIVING_UP, () -> stopping);
    }
  }

  /** Returns only when the child is not to be started again, with the reason. */
  private String keepRunning(boolean hasFailed) throws IOException, InterruptedException {
    Duration backoff = FIRST_BACKOFF;
    int triesLeft = 1;
    for (boolean first = true; ; first = false) {
      ChildLog log = ChildLog.continuing(folder.log(child.name()));
      Instant started = Instant.now();
      Process running = launch(log);
      boolean missed = hasFailed || !first;
      while (!Polling.until(patience, () -> !running.isAlive() || child.probe().answers())) {
        // Once flows run, stopping them all would only make a slow start worse.
        if (first && giveUp != null) {
          return failure("did not answer within " + patience.toMinutes() + " minutes", log);
        }
        notes.println("The " + child.name() + " is still starting (see " + log.file() + ").");
        missed = true;
      }
      if (running.isAlive()) {
        answering = true;
        triesLeft = RESTART_TRIES + 1;
        if (missed) {
          notes.println("The " + child.name() + (first ? " has started." : " is back."));
        }
      }
      int status = running.waitFor();
      answering = false;
      if (stopping || (!KILLED_OR_TERMINATED.contains(status) && --triesLeft == 0)) {
        return failure("cannot start", log);
      }
      if (started.plus(SETTLED).isBefore(Instant.now())) {
        backoff = FIRST_BACKOFF;
      }
      Thread.sleep(backoff.toMillis());
      if (!stopping) {
        notes.printf("The %s ended with status %d; starting it again.%n", child.name(), status);
      }
      backoff = Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
    }
  }

  private String failure(String what, ChildLog log) {
    return "the %s %s: %s (see %s)".formatted(child.name(), what, log.cause(), log.file());
  }

  private synchronized Process launch(ChildLog log) throws IOException {
    if (stopping) {
      throw new IOException("the servers are stopping");
    }
    // A terminal signals the whole process group; the children are to wait for their turn.
    List<String> command =
        new ArrayList<>(List.of("/bin/sh", "-c", "trap '' INT HUP; exec \"$@\"", "sh"));
    if (child.yields()) {
      Collections.addAll(command, "nice", "-n", "5");
    }
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Collections.addAll(command, folder.mark(), "-XX:+ExitOnOutOfMemoryError");
    command.addAll(child.arguments());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.root().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.file().toFile()));
    builder.environment().putAll(child.environment());
    Process launched = builder.start();
    process = launched;
    Files.writeString(folder.pidFile(child.name()), launched.pid() + "\n");
    return launched;
  }
}
