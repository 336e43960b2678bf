package io.refinery.system.chart;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.refinery.local.broker.LocalBroker;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The part of {@link ChartIT} that runs in a network of its own, with one pod of each kind. */
public final class PodsTrial extends Servers {
  static final String PASSED = "the pods have passed";
  private static final String PRIVATE = "4111-private";
  private static final String JOB =
      "{name: copy, flow: {name: copy, source: {dataset: codes}, targets: [{file: codes.csv}]}}";
  private static final String FLOW =
      """
      name: orders
      source: {topic: orders}
      steps:
        - {op: convert, column: qty, to: integer}
        - {op: deduplicate, columns: [id], within: 1h}
        - {op: script, code: "function transform(row) { return row }"}
      targets: [{topic: orders.clean, format: avro}, {file: orders.parquet, roll: 1s}]
      """;

  private final Map<String, String> secrets =
      Stream.of("service-token", "connect-password", "metrics-token", "admin-token")
          .collect(toMap(identity(), key -> UUID.randomUUID().toString()));
  private final Map<String, Pod> pods = new HashMap<>();
  private final Path folder;

  /** Only the names that Kubernetes would give resolve in a pod. */
  private PodsTrial(Path manifests) throws IOException {
    folder = manifests.getParent();
    List<String> hosts = new ArrayList<>();
    hosts.add("localhost " + Files.readString(Path.of("/proc/sys/kernel/hostname")).strip());
    for (JsonNode each :
        new YAMLMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(manifests.toFile())
            .readAll()) {
      String name = each.at("/metadata/name").asText();
      if (each.path("kind").asText().equals("Service")) {
        hosts.add(name + ".data.svc");
      } else if (each.path("kind").asText().matches("StatefulSet|Deployment")) {
        hosts.add(name + "-0." + each.at("/spec/serviceName").asText("none") + ".data.svc");
        pods.put(
            each.at("/spec/template/spec/containers/0/name").asText(),
            new Pod(each, folder, secrets));
      }
    }
    Files.write(
        folder.resolve("hosts"), hosts.stream().map(host -> Pod.ADDRESS + " " + host).toList());
  }

  /** Takes the file of rendered manifests. All that it starts ends with its namespace. */
  public static void main(String[] arguments) {
    try {
      new PodsTrial(Path.of(arguments[0])).run();
      report(PASSED);
    } catch (Exception | AssertionError failure) {
      failure.printStackTrace(System.err);
      report("the pods' logs are beside " + arguments[0]);
    }
    Runtime.getRuntime().halt(0);
  }

  private void run() throws Exception {
    // The pods come first, as they must outlast a broker that is not there yet.
    for (Pod pod : pods.values()) {
      pod.start();
    }
    LocalBroker.start(folder.resolve("broker"), 9092);
    LocalRegistry.start(folder.resolve("registry"), 8081);
    checkGates();
    Pod service = pods.get("service");
    // A healthy service logs nothing, so it is given a command that it cannot read.
    kafka().send("refinery.commands", 1, Stream.of(PRIVATE));
    await("a line in the log", () -> Files.readString(service.log).contains("is skipped"));

    send(order(1, 2), order(1, 2), order(2, PRIVATE), order(3, 5));
    publish("orders", FLOW);
    assertThat(awaitSettled("orders", 4)).isEqualTo(Counts.settled(2, 1, 1));
    await("the sink's file", () -> workspaceHas(".*/orders\\.parquet/.*\\.parquet"));
    await(
        "the profile",
        () -> get("flows/orders/profile?side=input").path("rows").asInt(),
        rows -> rows == 4);
    ask("PUT", "datasets/codes?file=codes.csv", "code\na\n");
    ask("PUT", "projects/default/jobs/copy", JOB);
    post("projects/default/jobs/copy/runs");
    await("the job's file", () -> workspaceHas(".*/codes\\.csv"));

    service.stop();
    service.start();
    send(order(3, 5), order(4, 1));
    assertThat(awaitSettled("orders", 6)).isEqualTo(Counts.settled(3, 2, 1));
    close();
    checkLogs();
  }

  private void checkGates() throws IOException {
    for (Pod pod : pods.values()) {
      await(pod.name, () -> Http.get(pod.probe("readiness")).isGood());
      assertThat(Files.readString(Path.of("/proc/" + pod.pid() + "/status")))
          .containsPattern("Uid:(\t10001){4}\nGid:(\t10001){4}");
    }
    for (Pod pod : List.of(pods.get("service"), pods.get("profiles"))) {
      assertThat(Http.get(pod.probe("liveness")).status()).isEqualTo(200);
      assertThat(Http.get(pod.url + "/q/metrics").status()).isEqualTo(401);
      assertThat(Http.get(pod.url + "/q/metrics", bearer("metrics-token")).status()).isEqualTo(200);
    }
    assertThat(Http.get(pods.get("service").url + "/api/flows").status()).isEqualTo(401);
    assertThat(Http.get(pods.get("connect").url + "/connectors").status()).isEqualTo(401);
  }

  private void checkLogs() throws IOException {
    for (Pod pod : pods.values()) {
      String log = Files.readString(pod.log);
      assertThat(log).doesNotContain(PRIVATE).doesNotContain(secrets.values());
      if (pod != pods.get("connect")) {
        assertThat(log.lines()).allMatch(line -> Http.json(line).has("level"));
      }
    }
  }

  private boolean workspaceHas(String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("refinery-workspace"))) {
      return files.anyMatch(file -> file.toString().matches(pattern));
    }
  }

  private void send(String... orders) {
    kafka().send("orders", 1, Stream.of(orders));
  }

  private static String order(int id, Object quantity) {
    return "{\"id\":%d,\"qty\":\"%s\",\"card\":\"%s\"}".formatted(id, quantity, PRIVATE);
  }

  private String[] bearer(String token) {
    return new String[] {"Authorization", "Bearer " + secrets.get(token)};
  }

  @Override
  protected String[] headers() {
    return bearer("admin-token");
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public String bootstrap() {
    return "localhost:9092";
  }

  @Override
  public String registryUrl() {
    return "http://localhost:8081";
  }

  @Override
  public List<String> instanceUrls() {
    return List.of(pods.get("service").url);
  }

  @Override
  protected void requireAlive() {
    pods.values().forEach(pod -> assertThat(pod.isAlive()).as(pod.name + " runs").isTrue());
  }

  @Override
  protected void stop() {
    pods.values().forEach(Pod::stop);
  }
}
