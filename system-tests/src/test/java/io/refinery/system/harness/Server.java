package io.refinery.system.harness;

import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Utils;

/** A JVM of a {@link Deployment}. Its log and its data bear its name. */
public final class Server {
  /** These processes live for seconds, so they start as cheaply as a JVM can. */
  private static final List<String> FRUGAL =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote",
          "-XX:+ExitOnOutOfMemoryError",
          "-Xlog:disable");

  public final String name;
  public final String url;
  private final Deployment deployment;
  private final Path sharedClasses;
  private final List<String> arguments;
  private volatile Running running;

  Server(Deployment deployment, String kind, int number, int port, List<String> arguments) {
    this.deployment = deployment;
    this.arguments = arguments;
    name = kind + "-" + number;
    url = "http://127.0.0.1:" + port;
    sharedClasses = deployment.folder().resolve(kind + ".jsa");
  }

  public void start() {
    List<String> command = new ArrayList<>(List.of("env"));
    command.addAll(deployment.variables);
    command.add(Running.java());
    command.addAll(FRUGAL);
    command.add(
        Files.exists(sharedClasses)
            ? "-XX:SharedArchiveFile=" + sharedClasses
            : "-XX:+RecordDynamicDumpInfo");
    command.addAll(arguments);
    running = Running.start(deployment.folder(), command, log(), log());
  }

  public long pid() {
    return running.process().pid();
  }

  public void signal(String signal) {
    Running.signal(pid(), signal);
  }

  public void kill() {
    end("KILL");
  }

  /** Sends a signal that ends it, and waits for that. */
  public void end(String signal) {
    Running ending = running;
    running = null;
    if (ending != null) {
      Running.signal(ending.process().pid(), signal);
      ending.status();
    }
  }

  public void deleteData() throws IOException {
    Utils.delete(deployment.folder().resolve(name).toFile());
  }

  public boolean isReady() {
    return Http.get(url + "/q/health/ready").isGood();
  }

  boolean isStarted() {
    return running != null;
  }

  Path log() {
    return deployment.folder().resolve(name + ".log");
  }

  /** Saves the classes that it has loaded, so that later starts of its kind are quicker. */
  void shareClasses() {
    if (isStarted() && Files.notExists(sharedClasses)) {
      deployment.jcmd(pid(), "VM.cds", "dynamic_dump", sharedClasses.toString());
    }
  }

  void requireAlive() {
    Running now = running;
    if (now != null && !now.process().isAlive()) {
      throw new AssertionError(
          "%s has ended by itself, with status %d; see %s".formatted(name, now.status(), log()));
    }
  }
}
