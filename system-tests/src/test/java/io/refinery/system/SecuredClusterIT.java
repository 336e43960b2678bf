package io.refinery.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.refinery.local.registry.LocalRegistry;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Gateway;
import io.refinery.testing.Cluster;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every part of {@code up}, behind a token, on a broker and a registry that ask who is there. */
class SecuredClusterIT {
  private static final String TOKEN = "token-of-the-admin";
  private static final String VIEWER = "token-of-the-viewer";
  private static final String REGISTRY_PASSWORD = "registry-pass";
  private static final String FLOW =
      """
      name: orders
      source: {topic: source-orders, columns: {id: integer}}
      steps:
        - {op: join, dataset: towns, keys: {id: id}}
        - {op: deduplicate, columns: [id], within: 1h}
      targets: [{topic: target-orders, format: avro}, {file: all.jsonl, roll: 100ms}]
      """;

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir private Path folder;

  @Test
  void runsWithTheAclsThatTheDocsListAndLeaksNoSecret() throws Exception {
    try (SecuredBroker broker = SecuredBroker.start(folder);
        LocalRegistry registry = LocalRegistry.start(folder.resolve("registry"), 0)) {
      broker.allowAsIn(Built.ROOT.resolve("docs/operations/access.md"));
      Cluster cluster = broker.unguarded();
      cluster.create("source-orders", 2, Map.of());
      cluster.create("private", 1, Map.of());
      try (var producer = cluster.producer()) {
        for (String order : List.of("{\"id\":1}", "{\"id\":1}", "{\"id\":2}", "{\"id\":\"x\"}")) {
          producer.send(new ProducerRecord<>("source-orders", order)).get();
        }
      }
      Gateway guard = Gateway.withPassword(registry.url(), "ann:" + REGISTRY_PASSWORD);
      Installation built = Built.briefly(folder);
      List<String> variables = new ArrayList<>(broker.variables());
      variables.addAll(List.of("REFINERY_ACCESS_TOKEN=" + TOKEN, "REFINERY_TOKEN=" + TOKEN));
      String viewers = "tokens: [{name: viewer, token: %s, roles: [viewer]}]".formatted(VIEWER);
      variables.add(
          "REFINERY_ACCESS_FILE=" + Files.writeString(folder.resolve("access.yaml"), viewers));
      Installation refinery = with(variables, built);
      String registryUrl = "http://ann:%s@%s".formatted(REGISTRY_PASSWORD, guard.address());
      try (Running up =
          refinery.serve("up", "--bootstrap=" + broker.address(), "--registry=" + registryUrl)) {
        up.awaitOutput("ready");
        assertThatThrownBy(() -> built.ask("status")).hasMessageContaining("set REFINERY_TOKEN");
        useEverything(refinery, cluster);
        assertThat(statusFor("unknown", Built.child(refinery, "profiler"))).isEqualTo(401);
        assertThat(statusFor(VIEWER, Built.child(refinery, "profiler"))).isEqualTo(403);
      } finally {
        guard.close();
      }
    }
    try (Stream<Path> kept = Files.walk(folder)) {
      assertThat(kept.filter(file -> file.toString().matches(".*\\.(log|out|err)")))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(contentOf(file.toFile(), ISO_8859_1))
                      .as(file.toString())
                      .doesNotContain(TOKEN, REGISTRY_PASSWORD, SecuredBroker.PASSWORD));
    }
  }

  private void useEverything(Installation refinery, Cluster cluster) throws Exception {
    // First, to show that a forbidden topic holds up no other flow or profile.
    call(
        refinery,
        "PUT",
        "flows/nosy",
        "{name: nosy, source: {topic: private}, targets: [{topic: target-b}]}");
    call(refinery, "PUT", "datasets/towns?file=a.csv", "id,town\n1,Ulm\n2,Jena\n");
    assertThat(call(refinery, "PUT", "flows/orders", FLOW)).contains("accepted");
    awaitAnswer(
        refinery, "flows/orders/status", "\"in\":4,\"out\":2,\"filtered\":1,\"rejected\":1");
    awaitAnswer(refinery, "flows/orders/profile?target=target-orders", "\"rows\":2");
    awaitAnswer(refinery, "projects/default/files?folder=all.jsonl/", "0.jsonl");

    call(
        refinery,
        "PUT",
        "projects/default/jobs/look",
        "{name: look, profile: {}, source: {topic: source-orders}}");
    call(refinery, "POST", "projects/default/jobs/look/runs", "");
    assertThat(call(refinery, "POST", "flows/orders/rejects/discard?all=true", "")).contains("1");
    awaitAnswer(refinery, "projects/default/jobs/look/runs/1/profile", "\"rows\":4");

    awaitAnswer(refinery, "flows/nosy/status", "ACL");

    call(refinery, "DELETE", "flows/orders?force=true", "");
    try (Admin admin = cluster.admin()) {
      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () ->
                  assertThat(admin.listTopics().names().get())
                      .noneMatch(topic -> topic.matches("refinery\\.(stream|sink)\\.orders.*")));
    }
    assertThat(refinery.ask("audit", "orders"))
        .containsPattern("admin +publish flow +default +orders +1 +accepted")
        .containsPattern("admin +POST /api/flows/orders/rejects/discard");
  }

  private static int statusFor(String token, ProcessHandle profiles) throws Exception {
    String port =
        String.join(" ", profiles.info().arguments().orElseThrow())
            .replaceFirst(".*http\\.port=(\\d+).*", "$1");
    URI report = URI.create("http://127.0.0.1:" + port + "/api/profiles/target-orders/report");
    return HTTP.send(
            HttpRequest.newBuilder(report).header("Authorization", "Bearer " + token).build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  private static Installation with(List<String> variables, Installation built) {
    List<String> command =
        Stream.of(List.of("env"), variables, built.command()).flatMap(List::stream).toList();
    return new Installation(
        command, built.folder(), built.port(), built.kafkaPort(), built.registryPort());
  }

  private static void awaitAnswer(Installation refinery, String path, String part) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(300))
        .untilAsserted(() -> assertThat(call(refinery, "GET", path, "")).contains(part));
  }

  private static String call(Installation refinery, String method, String path, String body)
      throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(refinery.url() + "/api/" + path))
            .header("Authorization", "Bearer " + TOKEN)
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
  }
}
