package io.refinery.cli.up;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.ExitStatus;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The child processes of one {@code up}: started together, and stopped last to first. */
public final class Servers implements AutoCloseable {
  private static final Duration START_PATIENCE = Duration.ofMinutes(5);

  private final DataFolder folder;
  private final PrintWriter notes;
  private final Deque<Supervisor> newestFirst = new ConcurrentLinkedDeque<>();
  private final Thread onSignal = new Thread(this::stopOnSignal, "stop");
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  private volatile boolean signalled;

  private Servers(DataFolder folder, PrintWriter notes) {
    this.folder = folder;
    this.notes = notes;
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  /** Returns once the servers that flows need answer, having said so on standard output. */
  public static Servers start(UpOptions options, CommandLine console) {
    Ports.requireValid(options.ports());
    ExistingServers.requireLogins(options, console.getErr());
    List<ChildProcess> children = childrenFor(options);
    Servers servers = new Servers(DataFolder.claim(options.data, options.port), console.getErr());
    try {
      Ports.requireFree(options.ports());
      console.getErr().println("Starting the servers; Ctrl-C stops them.");
      children.forEach(servers::supervise);
      String connect = options.connect == null ? servers.offerWorker(options) : options.connect;
      OnDemandPort profiles = options.withoutProfiles ? null : new OnDemandPort(0);
      servers.supervise(
          ChildProcess.service(options, connect, profiles == null ? "" : profiles.url()));
      servers.awaitAnswers();
      if (profiles != null) {
        // Flows do not wait for it: it reads their topics from the start.
        servers.supervise(ChildProcess.profiles(options, profiles.release()), null);
      }
    } catch (RuntimeException e) {
      servers.close();
      throw e;
    }
    console
        .getOut()
        .printf(
            "Refinery is ready: service %s, Kafka %s, schema registry %s%n",
            options.serviceUrl(),
            options.brokers(),
            ExistingServers.withoutPassword(options.registryUrl()));
    return servers;
  }

  /** Also keeps a program running; its main class is named from {@code io.refinery.local}. */
  public void add(String name, String mainClass, List<String> arguments) {
    supervise(ChildProcess.program(name, mainClass, arguments));
  }

  /** Runs a task after each period, until a signal ends the process or a server cannot start. */
  public void watch(Duration period, Runnable task) {
    while (!Polling.until(period, this::hasFailed)) {
      if (!signalled) {
        task.run();
      }
    }
    throwAnyFailure();
  }

  @Override
  public void close() {
    if (!signalled) {
      Runtime.getRuntime().removeShutdownHook(onSignal);
      stop();
    }
  }

  private static List<ChildProcess> childrenFor(UpOptions options) {
    List<ChildProcess> children = new ArrayList<>();
    if (options.bootstrap == null) {
      children.add(ChildProcess.broker(options.kafkaPort));
    }
    if (options.registry == null) {
      children.add(ChildProcess.registry(options));
    }
    return children;
  }

  /** Gives the address of a worker that starts when the service first calls it. */
  private String offerWorker(UpOptions options) {
    OnDemandPort bell = new OnDemandPort(options.connectPort);
    int port = bell.port();
    String url = bell.url();
    bell.onRing(
        () -> {
          notes.println("Starting a Kafka Connect worker at " + url + ".");
          try {
            supervise(ChildProcess.connect(options, port), null);
          } catch (CommandFailure missing) {
            failure.compareAndSet(null, missing.getMessage());
          }
        });
    return url;
  }

  private void supervise(ChildProcess child) {
    supervise(child, reason -> failure.compareAndSet(null, reason));
  }

  private void supervise(ChildProcess child, @Nullable Consumer<String> giveUp) {
    Supervisor supervisor = new Supervisor(child, folder, notes, START_PATIENCE, giveUp);
    newestFirst.push(supervisor);
    supervisor.start();
  }

  private void awaitAnswers() {
    // Each supervisor has a time limit of its own.
    Polling.until(
        Duration.ofDays(1),
        () -> hasFailed() || newestFirst.stream().noneMatch(Supervisor::isAwaited));
    throwAnyFailure();
  }

  private boolean hasFailed() {
    return failure.get() != null && !signalled;
  }

  private void throwAnyFailure() {
    String reason = failure.get();
    if (reason != null) {
      throw CommandFailure.failed(reason);
    }
  }

  private void stop() {
    // A signal to the whole process group ends children before their turn.
    newestFirst.forEach(Supervisor::stopRestarting);
    newestFirst.forEach(Supervisor::stop);
    folder.close();
  }

  private void stopOnSignal() {
    signalled = true;
    notes.println("Stopping the servers.");
    stop();
    // A signal is how this command is meant to end, so it is no failure.
    Runtime.getRuntime().halt(ExitStatus.DONE);
  }
}
