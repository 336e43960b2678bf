package io.refinery.system.clusters;

import static io.refinery.system.harness.Servers.report;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.local.broker.LocalBroker;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Gateway;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Up;
import io.refinery.testing.Cluster;
import io.refinery.testing.FreePorts;
import io.refinery.testing.Installation;
import io.refinery.testing.ManagedPolicy.Platform;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo, a sink, live profiles, a backfill and doctor, on each kind of cluster. */
@Tag("long")
class ManagedClustersIT {
  private static final String FLOW =
      """
      name: orders
      source: {topic: orders, columns: {id: integer}}
      steps:
        - {op: join, dataset: towns, keys: {id: id}}
        - {op: deduplicate, columns: [id], within: 1h}
      targets: [{topic: clean, format: avro}, {file: all.jsonl, roll: 100ms}]
      """;
  private static final String BACKFILL =
      "{name: more, source: {file: more.jsonl}, targets: [{topic: orders}]}";

  @TempDir private Path folder;

  /** A listener with a login, beside the open one that the test itself uses. */
  private final String guarded = "127.0.0.1:" + FreePorts.take(1)[0];

  private final List<String> options = new ArrayList<>();
  private final List<String> variables = new ArrayList<>();

  @Test
  void underConfluentCloudsRules() throws Exception {
    try (LocalBroker broker =
        LocalBroker.start(folder.resolve("broker"), 0, Platform.CONFLUENT_CLOUD::addTo)) {
      assertThat(useEverything(broker.bootstrap(), broker.bootstrap()))
          .contains("max.message.bytes=8388608, segment.bytes=52428800");
    }
  }

  @Test
  void underMskServerlessRulesWithAnIamLogin() throws Exception {
    try (LocalBroker broker =
        LocalBroker.start(
            folder.resolve("broker"),
            0,
            settings -> {
              Platform.MSK_SERVERLESS.addTo(settings);
              addGuardedListener(settings);
              IamLogins.addTo(settings);
            })) {
      variables.addAll(
          List.of(
              "REFINERY_KAFKA_SECURITY_PROTOCOL=SASL_PLAINTEXT",
              "REFINERY_KAFKA_SASL_MECHANISM=AWS_MSK_IAM",
              "AWS_EC2_METADATA_DISABLED=true",
              "AWS_REGION=" + IamLogins.REGION,
              "AWS_ACCESS_KEY_ID=" + IamLogins.KEY_ID,
              "AWS_SECRET_ACCESS_KEY=" + IamLogins.SECRET));
      assertThat(refusalOfUp("AWS_SECRET_ACCESS_KEY")).contains("Access denied", "AWS credentials");
      assertThat(useEverything(guarded, broker.bootstrap())).contains("the default segment.bytes");
      assertNoLogHas(IamLogins.SECRET);
    }
  }

  @Test
  void overOAuthAlsoThroughAnOutageOfTheTokenEndpoint() throws Exception {
    try (TokenServer issuer = new TokenServer();
        LocalRegistry registry = LocalRegistry.start(folder.resolve("registry"), 0);
        Gateway gateway = new Gateway(registry.url(), "/contexts/.eu", issuer::admits);
        LocalBroker broker =
            LocalBroker.start(
                folder.resolve("broker"),
                0,
                settings -> {
                  addGuardedListener(settings);
                  issuer.addTo(settings);
                })) {
      variables.addAll(
          List.of(
              "REFINERY_KAFKA_SECURITY_PROTOCOL=SASL_PLAINTEXT",
              "REFINERY_KAFKA_SASL_MECHANISM=OAUTHBEARER",
              "REFINERY_KAFKA_SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL=" + issuer.endpoint(),
              "REFINERY_KAFKA_SASL_OAUTHBEARER_CLIENT_CREDENTIALS_CLIENT_ID=" + TokenServer.CLIENT,
              "REFINERY_KAFKA_SASL_OAUTHBEARER_CLIENT_CREDENTIALS_CLIENT_SECRET="
                  + TokenServer.SECRET));
      assertThat(refusalOfUp("REFINERY_KAFKA_SASL_OAUTHBEARER_CLIENT_CREDENTIALS_CLIENT_SECRET"))
          .contains("the token endpoint", "invalid_client")
          .doesNotContain(".java:");
      options.add(
          "--registry=http://%s/contexts/.eu?bearer.auth.issuer.endpoint.url=%s&bearer.auth.client.id=%s&bearer.auth.client.secret=%s"
              .formatted(
                  gateway.address(), issuer.endpoint(), TokenServer.CLIENT, TokenServer.SECRET));
      assertThat(
              useEverything(guarded, broker.bootstrap(), (up, kafka) -> outlast(issuer, up, kafka)))
          .contains("the OAUTHBEARER login");
      assertNoLogHas(TokenServer.SECRET);
    }
  }

  @Test
  void onKafka3() throws Exception {
    try (Kafka3Broker broker = Kafka3Broker.start(folder, System.getProperty("kafka3", "3.9.1"))) {
      assertThat(useEverything(broker.bootstrap(), broker.bootstrap()))
          .contains("every setting asked for");
    }
  }

  /** Every token expires while no new one is to be had, and everything goes on afterwards. */
  private void outlast(TokenServer issuer, Up up, Cluster kafka) {
    issuer.setAway(true);
    Instant expired = Instant.now().plus(TokenServer.LIFETIME).plusSeconds(10);
    up.await("every token to expire", () -> Instant.now().isAfter(expired));
    kafka.send("orders", 2, Stream.of("{\"id\":4}"));
    up.await(
        "the cause",
        () -> Http.get(up.refinery().url() + "/api/flows/orders/status").toString(),
        reply -> reply.contains("refuses the login"));
    issuer.setAway(false);
    assertThat(up.awaitSettled("orders", 8)).isEqualTo(Counts.settled(4, 3, 1));
    awaitProfileAndFiles(up, 4);
    assertThat(up.publish("orders", FLOW + "description: edited\n")).isEqualTo(2);
  }

  private String useEverything(String brokers, String openBrokers) throws Exception {
    return useEverything(brokers, openBrokers, (up, kafka) -> {});
  }

  /** Gives what doctor says. */
  private String useEverything(String brokers, String openBrokers, BiConsumer<Up, Cluster> lastly)
      throws Exception {
    Cluster kafka = new Cluster(openBrokers);
    kafka.create("orders", 2, Map.of());
    kafka.send("orders", 2, Stream.of("{\"id\":1}", "{\"id\":1}", "{\"id\":2}", "{\"id\":\"x\"}"));
    options.add("--bootstrap=" + brokers);
    int worker = FreePorts.take(1)[0];
    Installation refinery = withVariables(Built.briefly(folder));
    try (Up up = new Up(refinery, command("demo", "--connect-port=" + worker))) {
      up.ask("PUT", "datasets/towns?file=a.csv", "id,town\n1,Ulm\n2,Jena\n3,Gera\n4,Hof\n");
      up.publish("orders", FLOW);
      assertThat(up.awaitSettled("orders", 4)).isEqualTo(Counts.settled(2, 1, 1));
      awaitProfileAndFiles(up, 2);
      for (String flow : List.of("demo-orders", "demo-sales")) {
        up.awaitStatus(flow, "to write", status -> Counts.of(status).out() > 0);
      }
      up.await("the demo's profile", () -> up.profiledRows("demo.orders.clean") > 0);

      backfill(refinery, brokers, "{\"id\":2}\n{\"id\":3}\n");
      assertThat(up.awaitSettled("orders", 6)).isEqualTo(Counts.settled(3, 2, 1));
      awaitProfileAndFiles(up, 3);

      up.kill("service");
      kafka.send("orders", 2, Stream.of("{\"id\":3}"));
      assertThat(up.awaitSettled("orders", 7)).isEqualTo(Counts.settled(3, 3, 1));
      lastly.accept(up, kafka);
      report("the demo: " + up.counts("demo-orders") + ", " + up.counts("demo-sales"));

      String found =
          refinery.local(command("doctor", "--connect=http://127.0.0.1:" + worker)).result();
      report(found);
      assertThat(found).containsPattern("ok +sinks plugin").endsWith("No problems\n");
      return found;
    }
  }

  private void awaitProfileAndFiles(Up up, int rows) {
    up.await("the profile", () -> up.profiledRows("clean"), found -> found == rows);
    Path files = folder.resolve(".refinery/workspace/all.jsonl");
    up.await("the files", () -> lines(files, "[^.].*\\.jsonl").size(), found -> found == rows);
  }

  private void backfill(Installation refinery, String brokers, String rows) throws IOException {
    Files.writeString(folder.resolve("more.jsonl"), rows);
    Files.writeString(folder.resolve("more.yaml"), BACKFILL);
    withVariables(refinery.runBy(Built.commandWithKafka()))
        .local("run", "more.yaml", "--bootstrap=" + brokers)
        .result();
  }

  /** What {@code up} says when this variable holds the wrong secret. */
  private String refusalOfUp(String variable) {
    long began = System.nanoTime();
    Running up =
        withVariables(Built.in(folder).with(variable + "=wr0ng-secret"))
            .serve("up", "--bootstrap=" + guarded);
    assertThat(up.status()).isEqualTo(1);
    report("after %.1f s: %s".formatted((System.nanoTime() - began) / 1e9, up.err()));
    assertThat(up.err()).doesNotContain("wr0ng-secret");
    return up.err();
  }

  private void assertNoLogHas(String secret) throws IOException {
    assertThat(lines(folder.resolve(".refinery/logs"), ".*"))
        .isNotEmpty()
        .noneMatch(line -> line.contains(secret));
  }

  private static List<String> lines(Path under, String names) throws IOException {
    List<String> lines = new ArrayList<>();
    if (Files.exists(under)) {
      try (Stream<Path> files = Files.list(under)) {
        for (Path file : files.toList()) {
          if (file.getFileName().toString().matches(names)) {
            lines.addAll(Files.readAllLines(file, ISO_8859_1));
          }
        }
      }
    }
    return lines;
  }

  private void addGuardedListener(Map<String, String> settings) {
    settings.merge("listeners", ",SASL_PLAINTEXT://" + guarded, String::concat);
    settings.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT");
  }

  private Installation withVariables(Installation refinery) {
    return refinery.with(variables.toArray(String[]::new));
  }

  private String[] command(String... words) {
    return Stream.concat(Stream.of(words), options.stream()).toArray(String[]::new);
  }
}
