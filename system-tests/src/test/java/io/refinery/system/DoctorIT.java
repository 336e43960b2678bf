package io.refinery.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Gateway;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code refinery doctor}, on a broker with TLS, SASL and ACLs. */
class DoctorIT {
  @TempDir private static Path folder;
  private static SecuredBroker broker;
  private static LocalRegistry registry;
  private static Gateway gateway;

  @BeforeAll
  static void start() throws Exception {
    broker = SecuredBroker.start(folder);
    broker.allowAsIn(Built.ROOT.resolve("docs/operations/access.md"));
    broker.unguarded().create("source-orders", 1, Map.of());
    registry = LocalRegistry.start(folder.resolve("registry"), 0);
    gateway = new Gateway(registry.url(), "/contexts/.eu", "Bearer right-t0ken"::equals);
  }

  @AfterAll
  static void stop() {
    gateway.close();
    registry.close();
    broker.close();
  }

  @Test
  void findsNothingWrongWithTheAclsThatTheDocsListAndLeavesNothingBehind() throws Exception {
    Path workspace = Files.createDirectory(folder.resolve("workspace"));
    String out =
        refinery("REFINERY_WORKSPACE=" + workspace)
            .local(
                "doctor",
                "--json",
                "--source=source-orders",
                "--target=target-new",
                registryWith("right-t0ken"))
            .result();

    JsonNode report = new ObjectMapper().readTree(out);
    assertThat(report.path("problems").asInt(-1)).isZero();
    assertThat(report.path("checks").valueStream())
        .filteredOn(check -> !check.path("result").asText().equals("ok"))
        .map(check -> check.path("check").asText() + " " + check.path("result").asText())
        .containsExactly("timeouts skipped", "connect skipped");
    assertThat(report.findValuesAsText("check"))
        .contains("tls", "login", "topic policy", "topic ids", "transactions", "registry");
    assertThat(out).doesNotContain("t0ken", SecuredBroker.PASSWORD);
    assertThat(workspace).isEmptyDirectory();
    try (Admin admin = broker.unguarded().admin()) {
      assertThat(admin.listTopics().names().get()).containsExactly("source-orders");
      assertThat(admin.listGroups().all().get()).isEmpty();
      assertThat(admin.listTransactions().all().get()).isEmpty();
    }
  }

  @Test
  void saysWhatToChangeForEachProblem() throws Exception {
    Path closed = Files.createDirectory(folder.resolve("closed"));
    Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("r-xr-xr-x"));
    HttpServer worker = foreignWorker();
    Installation guest =
        refinery(
            SecuredBroker.loginOf("guest", SecuredBroker.PASSWORD),
            "REFINERY_KAFKA_SASL_JASS_CONFIG=x",
            "REFINERY_WORKSPACE=" + closed,
            "REFINERY_CONNECT_URL=http://me:w0rd@127.0.0.1:" + worker.getAddress().getPort());
    Running doctor =
        heedingPermissions(guest)
            .local("doctor", "--source=source-orders", registryWith("wrong-t0ken"));
    int status = doctor.status();
    worker.stop(0);

    assertThat(status).isEqualTo(1);
    assertThat(doctor.out() + doctor.err())
        .containsSubsequence(
            "check the spelling of REFINERY_KAFKA_SASL_JASS_CONFIG",
            "grant it Create, Read, Write, Delete, Alter, AlterConfigs on topics that start with refinery.",
            "grant it Read, Delete on groups that start with refinery.",
            "grant it Read, Delete on groups that start with connect-refinery.",
            "grant it Read, DescribeConfigs on the topic source-orders",
            "grant it Write on transactional ids that start with refinery.",
            "/contexts/.eu denies access (HTTP 401)",
            "works on the Kafka cluster other",
            "plugin.path",
            "closed cannot be written (permission is denied)",
            "9 problems")
        .doesNotContain("t0ken", "w0rd", SecuredBroker.PASSWORD);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          SECURITY_PROTOCOL=SASL_PLAINTEXT => wants TLS; set REFINERY_KAFKA_SECURITY_PROTOCOL=SASL_SSL
          SECURITY_PROTOCOL=SSL => wants a SASL login; set REFINERY_KAFKA_SECURITY_PROTOCOL=SASL_SSL
          SASL_JAAS_CONFIG=a.Module required password=my s3cret; => login for PLAIN is not valid
          """)
  void upNamesAWrongSetting(String variable, String message) {
    assertThat(refusalOfUp(refinery("REFINERY_KAFKA_" + variable))).contains(message);
  }

  @Test
  void upNamesAWrongPassword() {
    assertThat(refusalOfUp(refinery(SecuredBroker.loginOf("refinery", "s3cret"))))
        .contains("Invalid username or password", "REFINERY_KAFKA_SASL_JAAS_CONFIG");
  }

  @Test
  void upNamesACertificateThatIsNotTrustedAlsoWithTheServicesProperties() {
    Installation refinery =
        Built.in(folder).with("REFINERY_SERVICE_JAVA_OPTS=-Drefinery.kafka.security.protocol=SSL");
    assertThat(refusalOfUp(refinery)).contains("TLS with", "SSL_TRUSTSTORE_LOCATION");
  }

  private static String refusalOfUp(Installation refinery) {
    Running up = refinery.serve("up", "--bootstrap=" + broker.address());
    assertThat(up.status()).isEqualTo(1);
    assertThat(up.out() + up.err()).hasLineCount(1).doesNotContain("s3cret");
    assertThat(folder.resolve(".refinery")).doesNotExist();
    return up.err();
  }

  private static Installation refinery(String... changes) {
    return Built.in(folder)
        .with(changes)
        .with(broker.variables().toArray(String[]::new))
        .with("REFINERY_KAFKA_BOOTSTRAP_SERVERS=" + broker.address());
  }

  private static String registryWith(String token) {
    return "--registry=http://" + gateway.address() + "/contexts/.eu?bearer.auth.token=" + token;
  }

  /** Root writes anywhere, unless it gives that up. */
  private static Installation heedingPermissions(Installation refinery) {
    List<String> humble =
        System.getProperty("user.name").equals("root")
            ? List.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
            : List.of();
    return refinery.runBy(Stream.concat(humble.stream(), refinery.command().stream()).toList());
  }

  /** Answers as a Connect worker of another cluster does, without Refinery's plugin. */
  private static HttpServer foreignWorker() throws Exception {
    HttpServer worker =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    Map.of(
            "/", "{\"kafka_cluster_id\":\"other\"}",
            "/connector-plugins", "[{\"class\":\"a.Sink\",\"type\":\"sink\"}]")
        .forEach(
            (path, answer) ->
                worker.createContext(
                    path,
                    call -> {
                      try (call) {
                        call.sendResponseHeaders(200, 0);
                        call.getResponseBody().write(answer.getBytes(UTF_8));
                      }
                    }));
    worker.start();
    return worker;
  }
}
