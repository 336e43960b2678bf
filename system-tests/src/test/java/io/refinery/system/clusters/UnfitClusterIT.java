package io.refinery.system.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.local.broker.LocalBroker;
import io.refinery.system.harness.Built;
import io.refinery.testing.FreePorts;
import io.refinery.testing.Running;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code refinery doctor}, on a broker on which Refinery cannot run. */
@Tag("long")
public class UnfitClusterIT {
  private static final int[] PORTS = FreePorts.take(2);
  private static final String MISLEADING = "127.0.0.1:" + PORTS[0];
  private static final String NOWHERE = "127.0.0.1:" + PORTS[1];

  @TempDir private static Path folder;
  private static LocalBroker broker;

  public static final class NoCompaction implements CreateTopicPolicy {
    @Override
    public void validate(CreateTopicPolicy.RequestMetadata topic) {
      if (!topic.topic().startsWith("__") && topic.configs().containsValue("compact")) {
        throw new PolicyViolationException("no compaction on this plan");
      }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void start() {
    broker =
        LocalBroker.start(
            folder.resolve("broker"),
            0,
            settings -> {
              settings.put("create.topic.policy.class.name", NoCompaction.class.getName());
              settings.put("transaction.state.log.replication.factor", "3");
              settings.put("group.min.session.timeout.ms", "30000");
              String own = settings.get("listeners");
              settings.put("listeners", own + ",OUTER://" + MISLEADING);
              settings.put("advertised.listeners", own + ",OUTER://" + NOWHERE);
              settings.put(
                  "listener.security.protocol.map",
                  "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,OUTER:PLAINTEXT");
            });
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  @Test
  void namesThePolicyTheMissingCoordinatorAndTheBound() {
    assertThat(doctor(broker.bootstrap()))
        .containsSubsequence(
            "no compaction on this plan",
            "fix: allow compaction",
            "transaction.state.log.replication.factor",
            "fix: set REFINERY_KAFKA_SESSION_TIMEOUT_MS=30000",
            "3 problems");
  }

  @Test
  void namesAnAdvertisedAddressThatLeadsNowhere() {
    assertThat(doctor(MISLEADING)).contains(NOWHERE, "advertised.listeners");
  }

  @Test
  void namesAProtocolThatTheListenerLacks() {
    assertThat(doctor(broker.bootstrap(), "REFINERY_KAFKA_SECURITY_PROTOCOL=SSL"))
        .contains("does not speak TLS", "SECURITY_PROTOCOL=PLAINTEXT");
    assertThat(
            doctor(
                broker.bootstrap(),
                "REFINERY_KAFKA_SECURITY_PROTOCOL=SASL_PLAINTEXT",
                "REFINERY_KAFKA_SASL_MECHANISM=PLAIN",
                "REFINERY_KAFKA_SASL_JAAS_CONFIG=org.apache.kafka.common.security.plain.PlainLoginModule required username=a password=b;"))
        .contains("takes no SASL login", "SECURITY_PROTOCOL=PLAINTEXT");
  }

  @Test
  void namesATrustStoreThatIsNotThere() {
    assertThat(
            doctor(
                broker.bootstrap(),
                "REFINERY_KAFKA_SECURITY_PROTOCOL=SSL",
                "REFINERY_KAFKA_SSL_TRUSTSTORE_LOCATION=missing.jks"))
        .contains("missing.jks: there is no such file", "absolute paths");
  }

  private static String doctor(String bootstrap, String... variables) {
    Running doctor = Built.in(folder).with(variables).local("doctor", "--bootstrap=" + bootstrap);
    assertThat(doctor.status()).as(doctor.out()).isEqualTo(1);
    return doctor.out();
  }
}
