package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.local.broker.LocalBroker;
import io.refinery.testing.Cluster;
import io.refinery.testing.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A broker with TLS, SASL and ACLs for Refinery, and a plain listener for the test itself. */
record SecuredBroker(LocalBroker broker, String address, Path certificate)
    implements AutoCloseable {
  static final String PASSWORD = "kafka-${pass}";

  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  static SecuredBroker start(Path folder) throws IOException {
    keytool(folder, "-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1");
    keytool(folder, "-exportcert -rfc -file ca.pem");
    String address;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
    LocalBroker broker =
        LocalBroker.start(
            folder.resolve("broker"),
            0,
            settings -> {
              settings.merge("listeners", ",SASL_SSL://" + address, String::concat);
              settings.put(
                  "listener.security.protocol.map",
                  "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL");
              settings.put("ssl.keystore.location", folder.resolve("keys.p12").toString());
              settings.put("ssl.keystore.password", "for-the-test");
              settings.put("sasl.enabled.mechanisms", "PLAIN");
              settings.put(
                  "listener.name.sasl_ssl.plain.sasl.jaas.config",
                  LOGIN + "user_refinery=\"%1$s\" user_guest=\"%1$s\";".formatted(PASSWORD));
              settings.put(
                  "authorizer.class.name",
                  "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
              settings.put("super.users", "User:ANONYMOUS");
              settings.put("auto.create.topics.enable", "false");
            });
    return new SecuredBroker(broker, address, folder.resolve("ca.pem"));
  }

  private static void keytool(Path folder, String arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    Collections.addAll(
        command,
        (arguments + " -alias broker -keystore keys.p12 -storepass for-the-test").split(" ", -1));
    Running.start(folder, command).result();
  }

  Cluster unguarded() {
    return new Cluster(broker.bootstrap());
  }

  List<String> variables() {
    return List.of(
        "REFINERY_KAFKA_SECURITY_PROTOCOL=SASL_SSL",
        "REFINERY_KAFKA_SASL_MECHANISM=PLAIN",
        loginOf("refinery", PASSWORD),
        "REFINERY_KAFKA_SSL_TRUSTSTORE_TYPE=PEM",
        "REFINERY_KAFKA_SSL_TRUSTSTORE_LOCATION=" + certificate);
  }

  /** The broker also knows a guest, who has the same password and no ACL. */
  static String loginOf(String user, String password) {
    return "REFINERY_KAFKA_SASL_JAAS_CONFIG=%susername=\"%s\" password=\"%s\";"
        .formatted(LOGIN, user, password);
  }

  /** Grants a page's table of ACLs. Sources start with "source" here, and targets with "target". */
  void allowAsIn(Path page) throws Exception {
    List<AclBinding> acls = new ArrayList<>();
    for (String line : Files.readAllLines(page)) {
      if (line.matches("\\| (Topic|Group|TransactionalId|Cluster) \\|.*")) {
        String[] cells = line.replaceAll("Each |[` ]", "").split("\\|", -1);
        ResourcePattern resource =
            new ResourcePattern(
                ResourceType.fromString(constant(cells[1])), cells[2], PatternType.PREFIXED);
        for (String operation : cells[3].split(",", -1)) {
          acls.add(
              new AclBinding(
                  resource,
                  new AccessControlEntry(
                      "User:refinery",
                      "*",
                      AclOperation.fromString(constant(operation)),
                      AclPermissionType.ALLOW)));
        }
      }
    }
    try (Admin admin = unguarded().admin()) {
      admin.createAcls(acls).all().get();
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(admin.describeAcls(AclBindingFilter.ANY).values().get())
                      .isNotEmpty()
                      .hasSameSizeAs(acls));
    }
  }

  @Override
  public void close() {
    broker.close();
  }

  /** The manual writes TransactionalId, and Kafka's enums TRANSACTIONAL_ID. */
  private static String constant(String name) {
    return name.replaceAll("(?<=[a-z])(?=[A-Z])", "_");
  }
}
