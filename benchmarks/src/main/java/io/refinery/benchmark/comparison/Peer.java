package io.refinery.benchmark.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.stream.kafka.StreamTuning;
import io.refinery.testing.Running;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Drives a process of the project in {@code benchmarks/peers}, or a {@link TrickPeer}. */
record Peer(Running running, Broker broker, Path folder) implements Contender, AutoCloseable {
  private static final Path PROJECT = Path.of("benchmarks/peers").toAbsolutePath();
  private static final Path CLASSPATH = PROJECT.resolve("target/classpath");

  /** Builds the peers unless they are up to date. */
  static void build() throws IOException, InterruptedException {
    long built = CLASSPATH.toFile().lastModified();
    try (Stream<Path> sources = Files.walk(PROJECT.resolve("src"))) {
      if (Stream.concat(sources, Stream.of(PROJECT.resolve("pom.xml")))
          .allMatch(source -> source.toFile().lastModified() < built)) {
        return;
      }
    }
    System.err.println("Building the peers…");
    Files.deleteIfExists(CLASSPATH);
    ProcessBuilder maven =
        new ProcessBuilder(
            "./mvnw",
            "--batch-mode",
            "--quiet",
            "-Dquick",
            "--file=" + PROJECT,
            "compile",
            "dependency:build-classpath",
            "-Dmdep.outputFile=" + CLASSPATH);
    if (maven.inheritIO().start().waitFor() != 0) {
      throw new IllegalStateException("the peers could not be built");
    }
  }

  static String classpath() throws IOException {
    return PROJECT.resolve("target/classes") + File.pathSeparator + Files.readString(CLASSPATH);
  }

  static Peer launch(String name, Broker broker, Path folder) throws IOException {
    return launch(List.of("-cp", classpath(), "io.refinery.peer.Peer", name), broker, folder);
  }

  /** Its state is on the heap, which it should not have to grow. */
  static Peer forNexmark(Broker broker, Path folder) throws IOException {
    return launch(
        List.of("-Xms3g", "-cp", classpath(), "io.refinery.peer.FlinkNexmark"), broker, folder);
  }

  static Peer withTricks(TrickPeer.Trick last, int applications, Broker broker, Path folder) {
    return launch(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            TrickPeer.class.getName(),
            last.name(),
            TrickPeer.APPLICATIONS + "=" + applications),
        broker,
        folder);
  }

  /** The program is options of the JVM, a class and its first arguments. */
  private static Peer launch(List<String> program, Broker broker, Path folder) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Running.java(),
                // The heap and the collector that `refinery up` gives the service.
                "-Xms256m",
                "-XX:+UseParallelGC",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));
    command.addAll(program);
    command.add("bootstrap.servers=" + broker.bootstrap());
    StreamTuning.withBatchesOf(StreamTuning.BATCH_BYTES)
        .forEach((key, value) -> command.add(key + "=" + value));
    return new Peer(Running.start(folder, command), broker, folder);
  }

  @Override
  public List<Jvm> processes() {
    return List.of(new Jvm(running.process().toHandle(), folder));
  }

  @Override
  public String rejects(Round round) {
    return round.name() + ".rejects";
  }

  @Override
  public void start(Round round) throws Exception {
    broker.create(rejects(round), Map.of());
    tell(round.name() + "\n" + round.source() + "\n" + round.workload().productsFile());
  }

  @Override
  public void awaitEnd(Round round) {
    Contender.patiently().until(() -> broker.committed(round.name()) >= round.workload().orders());
  }

  @Override
  public void stop(Round round) throws IOException {
    tell("stop");
    running.awaitOutput("stopped " + round.name() + "\\b");
  }

  @Override
  public void close() {
    running.close();
  }

  void tell(String lines) throws IOException {
    running.process().getOutputStream().write((lines + "\n").getBytes(UTF_8));
    running.process().getOutputStream().flush();
  }
}
