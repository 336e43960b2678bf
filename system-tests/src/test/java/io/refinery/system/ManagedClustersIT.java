package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.local.broker.LocalBroker;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Up;
import io.refinery.testing.Cluster;
import io.refinery.testing.ManagedPolicy.Platform;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every part of {@code up}, on a broker with the topic policy of a managed platform. */
@Tag("long")
class ManagedClustersIT {
  private static final String FLOW =
      """
      name: orders
      source: {topic: orders, columns: {id: integer}}
      steps:
        - {op: join, dataset: towns, keys: {id: id}}
        - {op: deduplicate, columns: [id], within: 1h}
      targets: [{topic: clean}, {file: all.jsonl, roll: 100ms}]
      """;

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(Platform.class)
  void runsAFlowASinkAndProfilesAlsoAfterARestart(Platform platform) throws Exception {
    try (LocalBroker broker = LocalBroker.start(folder.resolve("broker"), 0, platform::addTo);
        Up up = new Up(Built.in(folder), "up", "--bootstrap=" + broker.bootstrap())) {
      Cluster kafka = new Cluster(broker.bootstrap());
      kafka.create("orders", 2, Map.of());
      kafka.send(
          "orders", 2, Stream.of("{\"id\":1}", "{\"id\":1}", "{\"id\":2}", "{\"id\":\"x\"}"));
      up.ask("PUT", "datasets/towns?file=a.csv", "id,town\n1,Ulm\n2,Jena\n3,Gera\n");
      up.publish("orders", FLOW);

      assertThat(up.awaitSettled("orders", 4)).isEqualTo(Counts.settled(2, 1, 1));
      up.await(
          "the profile",
          () -> up.get("flows/orders/profile?target=clean").toString(),
          found -> found.contains("\"rows\":2"));
      up.await(
          "the file",
          () -> up.get("projects/default/files").toString(),
          found -> found.contains("all.jsonl"));

      up.kill("service");
      kafka.send("orders", 2, Stream.of("{\"id\":2}", "{\"id\":3}"));
      assertThat(up.awaitSettled("orders", 6)).isEqualTo(Counts.settled(3, 2, 1));
    }
  }
}
