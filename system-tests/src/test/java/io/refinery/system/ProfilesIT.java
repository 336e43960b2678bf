package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.refinery.system.harness.Built;
import io.refinery.testing.Cluster;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Live profiles and monitors as a user meets them, with both services killed on the way. */
class ProfilesIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String FLOW =
      """
      name: orders
      source: {topic: orders}
      steps: [{op: formula, column: total, expression: qty * %d}]
      targets: [{topic: priced}]
      monitors:
        - {type: null_share, column: qty, above: 0.4, webhook: ops}
        - {type: silence, window: 1h}
      """;

  @TempDir Path folder;
  private Installation refinery;
  private final List<JsonNode> messages = new CopyOnWriteArrayList<>();
  private final AtomicInteger webhookStatus = new AtomicInteger(500);

  @Test
  void profilesAFlowBeforeAndAfterAndTellsOfEachBreachOnce() throws Exception {
    refinery = Built.briefly(folder);
    HttpServer webhook = webhook();
    try (Running up = refinery.upWithProfiles()) {
      Cluster cluster = new Cluster(refinery.bootstrap());
      cluster.create("orders", 2, Map.of());
      send(cluster, "{\"qty\":1}", "{\"qty\":3}", "{\"qty\":null}", "{\"qty\":null}");
      assertThatThrownBy(() -> refinery.publish(FLOW.formatted(10)))
          .hasMessageContaining("there is no connection \"ops\"");
      refinery.ask(
          "connection",
          "create",
          "ops",
          "http://127.0.0.1:" + webhook.getAddress().getPort() + "/hook");
      refinery.publish(FLOW.formatted(10));

      eventually("/api/flows/orders/profile", report -> report.at("/columns/1/max").asInt() == 30);
      eventually(
          "/api/flows/orders/status",
          status -> status.at("/monitors/0/undelivered").asText().contains("status 500"));
      assertThat(refinery.ask("status"))
          .contains("null_share:qty is breached", "qty is null in 50% of 4 rows")
          .doesNotContain("silence");
      assertThat(refinery.get("/q/metrics"))
          .containsPattern(
              "refinery_monitor_breached\\{flow=\"orders\",monitor=\"null_share:qty\".*} 1");
      webhookStatus.set(204);
      eventually(
          "/api/flows/orders/status", status -> status.at("/monitors/0/undelivered").isNull());

      Built.child(refinery, "profiler").destroyForcibly();
      Built.child(refinery, "service").destroyForcibly();
      await().atMost(PATIENCE).until(() -> up.err().contains("The service is back"));
      refinery.publish(FLOW.formatted(1000));
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(
                          refinery
                              .get("/q/metrics")
                              .lines()
                              .filter(line -> line.startsWith("refinery_flow_version")))
                      .singleElement()
                      .asString()
                      .endsWith(" 2.0"));
      send(cluster, "{\"qty\":5,\"note\":\"new\"}", "{\"qty\":7,\"note\":\"new\"}");

      eventually("/api/flows/orders/profile?version=2", report -> report.path("rows").asInt() == 2);
      JsonNode input =
          JSON.readTree(refinery.ask("profile", "--flow=orders", "--side=input", "--json"));
      assertThat(
              List.of(input.get("rows"), input.at("/columns/0/nulls"), input.at("/columns/0/mean")))
          .extracting(JsonNode::asInt)
          .containsExactly(6, 2, 4);
      assertThat(refinery.ask("drift", "--flow=orders", "--baseline-version=1"))
          .contains("note", "total");
      assertThat(refinery.ask("profile", "--topic=refinery.flow-status")).contains("verdict");
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(refinery.get("/q/metrics"))
                      .containsPattern(
                          "refinery_profile_drift\\{against=\"previous_version\".*\"new_columns\".*} 1"));
      await().atMost(PATIENCE).until(() -> messages.size() >= 2);
      assertThat(messages)
          .extracting(message -> message.get("event").asText())
          .containsExactly("breached", "recovered");

      refinery.publish(
          "{name: orders, source: {topic: orders}, targets: [{topic: priced}], profile: false}");
      assertThat(JSON.readTree(refinery.get("/api/topics/profiled")).findValuesAsText("topic"))
          .containsExactly("refinery.flow-status");
    } finally {
      webhook.stop(0);
    }
  }

  private HttpServer webhook() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/hook",
        exchange -> {
          int status = webhookStatus.get();
          JsonNode message = JSON.readTree(exchange.getRequestBody());
          if (status < 300) {
            messages.add(message);
          }
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  private static void send(Cluster cluster, String... values) throws Exception {
    try (var producer = cluster.producer()) {
      for (int i = 0; i < values.length; i++) {
        producer.send(new ProducerRecord<>("orders", i % 2, null, values[i])).get();
      }
    }
  }

  private void eventually(String path, Predicate<JsonNode> condition) {
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> JSON.readTree(refinery.get(path)), condition);
  }
}
