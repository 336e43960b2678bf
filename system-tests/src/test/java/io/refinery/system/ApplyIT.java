package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.testing.Cluster;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example repository, as a team's CI and its people would use it. */
class ApplyIT {
  private static final String PROD = "--values=repository/stages/prod.yaml";

  @TempDir private Path folder;

  @Test
  void aRepositoryGoesFromDevToProdAndStaysEqualToItsFolder() throws Exception {
    Installation refinery = Built.briefly(folder);
    Running.start(folder, List.of("cp", "-r", Built.ROOT + "/examples/repository", ".")).result();
    Path flow = folder.resolve("repository/shop/flows/orders.yaml");
    try (Running unused = refinery.up()) {
      Cluster kafka = new Cluster(refinery.bootstrap());
      for (String topic : List.of("dev.orders", "prod.orders")) {
        kafka.create(topic, 1, Map.of());
        kafka.send(
            topic,
            1,
            Stream.of(2, 200, 900)
                .map(qty -> "{\"id\":%d,\"qty\":%<d,\"price\":5.00}".formatted(qty)));
      }

      assertThat(promote(refinery, "dev")).contains("1 passed", "new flow: 1 written, 2 rejected");
      assertThat(promote(refinery, "prod")).contains("1 passed", "new flow: 2 written, 1 rejected");
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> refinery.status("orders-prod").at("/counts/rejected").asInt() == 1);
      assertThat(kafka.values("prod.orders.priced"))
          .hasSize(2)
          .first()
          .asString()
          .contains("\"gross\":11.90");
      assertThat(refinery.ask("apply", "repository/shop", PROD)).contains("shop-prod is unchanged");

      replace(flow.resolveSibling("../blocks/gross.yaml"), "100, 2)", "100, 0)");
      replace(flow, "columns: id", "columns: [id, qty]");
      assertThat(refinery.ask("apply", "repository/shop", PROD, "--plan"))
          .contains("2 changed", "gross: 11.90 -> 12", "resets the step's state");

      Path broken =
          Files.writeString(
              flow.resolveSibling("broken.yaml"),
              "{parameters: {stage: dev}, name: 'broken-${stage}', project: shop-prod, source: {topic: a}, steps: [{op: typo}], targets: [{topic: b}]}");
      assertRefused(refinery.begin("apply", "repository/shop", PROD), "flows/broken.yaml:1");
      assertThat(refinery.status("orders-prod").path("version").asInt()).isOne();

      Files.delete(broken);
      Files.delete(flow);
      assertRefused(
          refinery.begin("apply", "repository/shop", "--set=stage=prod", "--prune"),
          "1 open reject");
      refinery.ask("apply", "repository/shop", "--set=stage=prod", "--prune", "--force");
      assertThat(refinery.get("/api/flows")).contains("orders-dev").doesNotContain("orders-prod");
    }
  }

  private String promote(Installation refinery, String stage) {
    String script = "refinery() { " + String.join(" ", refinery.command()) + " \"$@\"; }; . \"$0\"";
    return Running.start(
            folder,
            List.of(
                "env",
                "REFINERY_SERVER=" + refinery.url(),
                "sh",
                "-c",
                script,
                "repository/promote",
                stage))
        .result();
  }

  private static void replace(Path file, String old, String text) throws IOException {
    Files.writeString(file, Files.readString(file).replace(old, text));
  }

  private static void assertRefused(Running command, String reason) {
    assertThat(command.status()).isEqualTo(2);
    assertThat(command.err()).contains(reason, "nothing was changed");
  }
}
