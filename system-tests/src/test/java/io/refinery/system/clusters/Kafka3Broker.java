package io.refinery.system.clusters;

import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Servers;
import io.refinery.testing.Cluster;
import io.refinery.testing.FreePorts;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/** A broker of Kafka 3, as a process of its own, from jars that Maven fetches when it starts. */
record Kafka3Broker(Running process, String bootstrap) implements AutoCloseable {
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      log.dirs=broker
      listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@127.0.0.1:%2$d
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      """;

  static Kafka3Broker start(Path folder, String version) throws IOException {
    String jars = resolve(folder, version);
    int[] ports = FreePorts.take(2);
    Files.writeString(folder.resolve("kafka.properties"), SETTINGS.formatted(ports[0], ports[1]));
    String format = "kafka.tools.StorageTool format -c kafka.properties -t cmVmaW5lcnkta2Fma2EzLQ";
    java(folder, jars, format).result();
    Kafka3Broker broker =
        new Kafka3Broker(
            java(folder, jars, "kafka.Kafka kafka.properties"), "127.0.0.1:" + ports[0]);
    try (Admin admin = new Cluster(broker.bootstrap).admin()) {
      await()
          .atMost(Servers.PATIENCE)
          .ignoreExceptions()
          .until(() -> !admin.describeCluster().nodes().get().isEmpty());
    }
    return broker;
  }

  private static String resolve(Path folder, String version) throws IOException {
    Path jars = folder.resolve("kafka.classpath");
    Running.start(
            folder,
            List.of(
                Built.ROOT.resolve("mvnw").toString(),
                "--batch-mode",
                "--quiet",
                "--file=" + Built.ROOT.resolve("system-tests/src/test/resources/kafka3/pom.xml"),
                "-Dkafka3=" + version,
                "-Dmdep.outputFile=" + jars,
                "dependency:build-classpath"))
        .lateResult();
    return Files.readString(jars);
  }

  private static Running java(Path folder, String jars, String arguments) {
    Stream<String> java = Stream.of(Running.java(), "-XX:TieredStopAtLevel=1", "-cp", jars);
    return Running.start(folder, Stream.concat(java, Stream.of(arguments.split(" ", -1))).toList());
  }

  @Override
  public void close() {
    process.kill();
  }
}
