package io.refinery.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.Limits;
import io.refinery.contracts.Topics;
import io.refinery.local.broker.LocalBroker;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceIT {
  private static final String FLOW = "name: %s\nsource: {topic: a}\ntargets: [{topic: b}]\n";

  @TempDir private static Path folder;
  private static LocalBroker broker;
  private static Service service;

  @BeforeAll
  static void start() throws IOException {
    broker = LocalBroker.start(folder.resolve("kafka"), 0);
    service = Service.start(broker.bootstrap(), folder.resolve("first")).awaitReady();
  }

  @AfterAll
  static void stop() {
    service.close();
    broker.close();
  }

  @Test
  void answersRefusalWithItsPositionAndKeepsItInTheStatus() throws Exception {
    HttpResponse<String> refusal =
        service.call("PUT", "/api/flows/bad", FLOW.formatted("bad") + "stepps: []");

    assertThat(refusal.statusCode()).isEqualTo(422);
    assertThat(new ObjectMapper().readTree(refusal.body()).at("/problems/0/position/line").asInt())
        .isEqualTo(4);
    JsonNode status = service.get("/api/flows/bad/status");
    assertThat(status.fieldNames())
        .toIterable()
        .containsExactly(
            "name", "state", "version", "error", "lag", "counts", "windows", "sinks", "monitors");
    assertThat(status.get("state").asText()).isEqualTo("failed");
    assertThat(service.get("/api/flows/none/rejects").get("message").asText())
        .contains("no flow \"none\"");
    assertThat(service.get("/api/nothing").get("message").asText()).contains("no such path");
    String preview = "/api/projects/default/editor/preview";
    assertThat(
            service
                .call("POST", preview, "{\"view\":{}}", "Content-Type", "application/json")
                .body())
        .contains("lacks a field");
  }

  @Test
  void takesFilesWhateverTheirContentTypeSays() throws Exception {
    String path =
        "/api/datasets/codes?file=codes.csv&options=" + URLEncoder.encode("{skip: 1}", UTF_8);
    service.call(
        "PUT", path, "title\ncode\na&b\n", "Content-Type", "application/x-www-form-urlencoded");

    assertThat(service.get("/api/datasets/codes").toString())
        .startsWith(
            "{\"name\":\"codes\",\"version\":1,\"rows\":1,\"columns\":[{\"name\":\"code\",\"type\":\"string\"}],");
  }

  @Test
  void turnsAwayOtherHostsOtherOriginsAndOversizedUploads() throws Exception {
    assertThat(statusLine("GET /q/metrics HTTP/1.1\r\nHost: other.example")).contains("403");
    assertThat(
            statusLine(
                "GET /api/flows HTTP/1.1\r\nHost: localhost\r\nOrigin: http://other.example"))
        .contains("403");
    assertThat(
            statusLine(
                "PUT /api/datasets/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
                    + (Limits.UPLOAD_BYTES + 1)))
        .contains("413");
    assertThat(
            statusLine(
                "GET /api/flows HTTP/1.1\r\nHost: localhost:1\r\nOrigin: http://localhost:1"))
        .contains("200");
  }

  private static String statusLine(String head) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), service.port())) {
      socket.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  @Test
  void refusesToStartOnAnAddressNotKnownAsLoopback() throws Exception {
    // An unusual spelling of loopback, so that a broken check opens nothing to others.
    try (Service open =
        Service.start(broker.bootstrap(), folder.resolve("open"), "-Dquarkus.http.host=127.1")) {
      await().atMost(Duration.ofMinutes(1)).until(() -> !open.process().isAlive());
      assertThat(open.log()).content().contains("will not listen on 127.1");
    }
  }

  @Test
  void describesEveryOperationAndReport() throws Exception {
    JsonNode api = service.get("/q/openapi?format=json");

    assertThat(api.get("paths"))
        .isNotEmpty()
        .allSatisfy(
            path ->
                assertThat(path).allMatch(each -> each.has("operationId") && each.has("summary")));
    assertThat(api.at("/components/schemas")).allMatch(schema -> schema.has("description"));
    assertThat(api.at("/components/schemas/FlowState/enum/0").asText()).isEqualTo("running");
    assertThat(api.at("/components/schemas/ApiError/required")).hasSize(2);
  }

  @Test
  void neitherLosesNorDoublesVersionsWhenTheControllerIsKilled() throws Exception {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                service.call("GET", "/q/metrics", "").body().contains("refinery_control_active 1"));
    Service killed = service;
    service = Service.start(broker.bootstrap(), folder.resolve("second")).awaitReady();
    List<String> texts =
        IntStream.range(0, 200)
            .mapToObj(i -> FLOW.formatted("busy") + "description: e" + i)
            .toList();
    try (killed;
        Cluster cluster =
            new Cluster(new KafkaAccess(Map.of("bootstrap.servers", broker.bootstrap())));
        KafkaProducer<String, byte[]> producer = cluster.producer(Map.of())) {
      texts.forEach(
          text ->
              cluster.await(
                  producer.send(new ProducerRecord<>(Topics.FLOWS, "busy", text.getBytes(UTF_8)))));
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> service.get("/api/flows/busy/status").path("version").asInt() > 0);
    }

    assertThat(service.call("POST", "/api/flows/busy/pause", "").statusCode()).isEqualTo(200);
    assertThat(service.get("/api/flows/busy/versions").findValuesAsText("text")).isEqualTo(texts);
  }

  @Test
  void haltsWhenItsParentIsGone() throws Exception {
    try (Service orphan =
        Service.start(broker.bootstrap(), folder.resolve("orphan")).awaitReady()) {
      orphan.process().getOutputStream().close();
      assertThat(orphan.process().waitFor(30, TimeUnit.SECONDS)).isTrue();
    }
  }
}
