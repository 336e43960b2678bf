package io.refinery.service.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.report.Diagnosis;
import io.refinery.service.cluster.KafkaAccess;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * The process behind {@code refinery doctor}, and behind the first step of {@code up}. It has the
 * service's jars and reads the service's settings, and prints each diagnosis as a line of JSON.
 */
public final class DoctorMain {
  /** Without the service's own defaults, which name servers and folders that nobody has chosen. */
  private final Config config =
      new SmallRyeConfigBuilder()
          .addSystemSources()
          .withDefaultValue("refinery.kafka.bootstrap.servers", "localhost:9092")
          .build();

  private final List<String> arguments;
  private final Consumer<Diagnosis> report;

  private DoctorMain(List<String> arguments, Consumer<Diagnosis> report) {
    this.arguments = arguments;
    this.report = report;
  }

  /**
   * Takes {@code all}, or else which logins to try, of {@code kafka}, {@code registry} and {@code
   * connect}. After {@code all} may come {@code source=TOPIC} and {@code target=TOPIC}.
   */
  public static void main(String[] arguments) {
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("org.jboss.logging.provider", "slf4j");
    ObjectMapper json = new ObjectMapper();
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    DoctorMain doctor =
        new DoctorMain(List.of(arguments), found -> out.println(json.valueToTree(found)));
    if (doctor.arguments.contains("all")) {
      doctor.checkAll();
    } else {
      doctor.checkLogins();
    }
    // A login's refresh thread may still be running.
    System.exit(0);
  }

  private void checkLogins() {
    if (arguments.contains("kafka")) {
      new LoginCheck(KafkaAccess.from(config), report).logIn().ifPresent(KafkaSession::close);
    }
    if (arguments.contains("registry")) {
      report.accept(RegistryCheck.of(setting("refinery.registry.url")));
    }
    if (arguments.contains("connect")) {
      report.accept(ConnectCheck.loginOf(setting("refinery.connect.url")));
    }
  }

  private void checkAll() {
    Optional<KafkaSession> session = new LoginCheck(KafkaAccess.from(config), report).logIn();
    if (session.isPresent()) {
      try (KafkaSession kafka = session.get()) {
        new ClusterCheck(kafka, report).run(values("source="), values("target="));
      }
    } else {
      report.accept(
          Diagnosis.skipped("cluster", "ACLs, policy, topic ids and transactions need a login"));
    }
    report.accept(RegistryCheck.of(setting("refinery.registry.url")));
    ConnectCheck.of(
            setting("refinery.connect.url"), session.map(KafkaSession::clusterId).orElse(null))
        .forEach(report);
    String workspace = setting("refinery.workspace");
    if (workspace != null) {
      report.accept(WorkspaceCheck.of(Path.of(workspace)));
    }
  }

  /** Taken raw, as a password may hold what looks like an expression. */
  private @Nullable String setting(String name) {
    String value = config.getConfigValue(name).getRawValue();
    return value == null || value.isBlank() ? null : value;
  }

  private List<String> values(String prefix) {
    return arguments.stream()
        .filter(argument -> argument.startsWith(prefix))
        .map(argument -> argument.substring(prefix.length()))
        .distinct()
        .toList();
  }
}
