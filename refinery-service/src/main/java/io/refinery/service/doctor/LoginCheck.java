package io.refinery.service.doctor;

import io.refinery.contracts.KafkaLogin;
import io.refinery.contracts.report.Diagnosis;
import io.refinery.service.cluster.KafkaAccess;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.login.LoginException;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.requests.MetadataResponse;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.streams.StreamsConfig;

/** Whether the settings lead to the brokers: over the network, through TLS, and past the login. */
final class LoginCheck {
  /** Kafka's clients also take a listener's name before the host, and brackets around it. */
  private static final Pattern ADDRESS =
      Pattern.compile("(?:[\\w+.-]+://)?\\[?([\\w%.:-]+)]?:(\\d{1,5})");

  private static final Duration BRIEF = Duration.ofSeconds(5);
  private static final String PROTOCOL = variable("security.protocol");

  private final KafkaAccess access;
  private final Consumer<Diagnosis> report;
  private final Map<String, Object> settings;
  private final Redactor redactor = new Redactor();
  private final boolean tls;
  private final boolean sasl;
  private final String mechanism;

  LoginCheck(KafkaAccess access, Consumer<Diagnosis> report) {
    this.access = access;
    this.report = report;
    settings = new HashMap<>(access.clientSettings());
    // Kafka's client would wait for a token endpoint for ever.
    settings.putIfAbsent("sasl.login.connect.timeout.ms", (int) BRIEF.toMillis());
    settings.putIfAbsent("sasl.login.read.timeout.ms", (int) KafkaSession.PATIENCE.toMillis());
    settings.putIfAbsent("sasl.login.retry.backoff.max.ms", 1000);
    redactor.learn(settings);
    String protocol = setting("security.protocol", "").toUpperCase(Locale.ROOT);
    tls = protocol.endsWith("SSL");
    sasl = protocol.startsWith("SASL");
    mechanism = setting("sasl.mechanism", "GSSAPI");
  }

  static String variable(String setting) {
    return "REFINERY_KAFKA_" + setting.toUpperCase(Locale.ROOT).replace('.', '_');
  }

  /** Gives nothing if it has reported a problem. */
  Optional<KafkaSession> logIn() {
    warnOfUnknownSettings();
    try {
      return Optional.of(logInTo(reachable(readSettings())));
    } catch (CheckFailure failure) {
      report.accept(failure.diagnosis());
      return Optional.empty();
    }
  }

  private void warnOfUnknownSettings() {
    var known =
        Stream.of(
                AdminClientConfig.configNames(),
                ConsumerConfig.configNames(),
                ProducerConfig.configNames(),
                StreamsConfig.configDef().names())
            .flatMap(Collection::stream)
            .collect(Collectors.toSet());
    String prefixed = "((main|restore|global)\\.consumer|consumer|producer|admin|topic)\\..*";
    for (String name : settings.keySet().stream().sorted().toList()) {
      if (!known.contains(name) && !name.matches(prefixed)) {
        report.accept(
            Diagnosis.warning(
                "settings",
                "Kafka's clients have no setting " + name,
                "check the spelling of " + variable(name)));
      }
    }
  }

  /** Gives the bootstrap servers. */
  private List<Node> readSettings() {
    AdminClientConfig config;
    try {
      config = new AdminClientConfig(settings);
    } catch (KafkaException unfit) {
      throw unfitSettings(unfit);
    }
    if (sasl) {
      readJaas(config);
    }
    List<Node> nodes = new ArrayList<>();
    for (String address : config.getList("bootstrap.servers")) {
      Matcher parts = ADDRESS.matcher(address);
      if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
        throw new CheckFailure(
            "settings",
            "a broker's address is not HOST:PORT",
            "correct " + variable("bootstrap.servers"));
      }
      nodes.add(new Node(-1, parts.group(1), Integer.parseInt(parts.group(2))));
    }
    return nodes;
  }

  private void readJaas(AdminClientConfig config) {
    try {
      JaasContext.loadClientContext(config.values())
          .configurationEntries()
          .forEach(module -> redactor.learn(module.getOptions()));
    } catch (IllegalArgumentException | KafkaException | SecurityException unfit) {
      // Its message may quote part of a password.
      throw new CheckFailure(
          "settings",
          "the JAAS login for %s is %s"
              .formatted(
                  mechanism, settings.containsKey("sasl.jaas.config") ? "not valid" : "missing"),
          "set %s to: MODULE required username=\"…\" password=\"…\"; with the quotes and the semicolon"
              .formatted(variable("sasl.jaas.config")));
    }
  }

  private CheckFailure unfitSettings(Throwable cause) {
    return new CheckFailure(
        "settings",
        "Kafka's client cannot use its settings: " + redactor.causeOf(cause),
        "correct REFINERY_KAFKA_*, and give files by absolute paths");
  }

  /** One broker that answers is enough, as it is for Kafka's clients. */
  private List<Node> reachable(List<Node> bootstrap) {
    Map<Node, String> faults = faultsOf(bootstrap);
    List<Node> open = bootstrap.stream().filter(node -> !faults.containsKey(node)).toList();
    if (open.isEmpty()) {
      throw new CheckFailure(
          "reach",
          "no broker answers at %s (%s)"
              .formatted(
                  setting("bootstrap.servers", ""),
                  faults.values().stream().distinct().collect(Collectors.joining("; "))),
          "check --bootstrap, and the network between here and there");
    }
    return open;
  }

  private static Map<Node, String> faultsOf(Collection<Node> nodes) {
    Map<Node, CompletableFuture<Optional<String>>> asked = new HashMap<>();
    for (Node node : nodes) {
      asked.put(
          node, CompletableFuture.supplyAsync(() -> faultOf(node), t -> new Thread(t).start()));
    }
    Map<Node, String> faults = new HashMap<>();
    asked.forEach((node, answer) -> answer.join().ifPresent(fault -> faults.put(node, fault)));
    return faults;
  }

  private static Optional<String> faultOf(Node node) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(node.host(), node.port()), (int) BRIEF.toMillis());
      return Optional.empty();
    } catch (UnknownHostException e) {
      return Optional.of("there is no such host");
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private KafkaSession logInTo(List<Node> nodes) {
    Node node = nodes.get(0);
    BrokerConnection broker = prepare(node);
    boolean connected = false;
    try {
      broker.connect();
      connected = true;
      MetadataResponse cluster = broker.metadata(List.of());
      reportLogin(node);
      checkAdvertised(cluster.brokers());
      return new KafkaSession(access, broker, cluster.clusterId(), redactor);
    } catch (AuthenticationException refusal) {
      throw refused(node, refusal);
    } catch (IOException | KafkaException silence) {
      if (nodes.size() > 1) {
        return logInTo(nodes.subList(1, nodes.size()));
      }
      throw hungUp(node, connected, silence instanceof SocketTimeoutException);
    }
  }

  private BrokerConnection prepare(Node node) {
    try {
      return new BrokerConnection(settings, node, KafkaSession.PATIENCE);
    } catch (KafkaException | IllegalArgumentException unfit) {
      if (!(unfit.getCause() instanceof LoginException) || unfit instanceof ConfigException) {
        throw unfitSettings(unfit);
      }
      String what =
          settings.containsKey(KafkaLogin.TOKEN_ENDPOINT)
              ? "the token endpoint gives no token that Kafka's client can use: "
              : "the " + mechanism + " login cannot start: ";
      throw new CheckFailure("login", what + redactor.causeOf(unfit), credentialsFix());
    }
  }

  private void reportLogin(Node node) {
    report.accept(Diagnosis.ok("reach", address(node) + " answers"));
    report.accept(
        tls
            ? Diagnosis.ok("tls", "the broker's certificate is trusted")
            : Diagnosis.skipped("tls", "the connection is not encrypted"));
    report.accept(
        sasl
            ? Diagnosis.ok("login", "the broker accepts the " + mechanism + " login")
            : Diagnosis.ok("login", "the broker asks for no SASL login"));
  }

  private void checkAdvertised(Collection<Node> brokers) {
    Map<Node, String> faults = faultsOf(brokers);
    String message =
        "the cluster sends clients to brokers that cannot be reached: "
            + brokers.stream()
                .filter(faults::containsKey)
                .map(node -> address(node) + " (" + faults.get(node) + ")")
                .collect(Collectors.joining(", "));
    String fix = "open the way there, or correct the brokers' advertised.listeners";
    if (faults.isEmpty()) {
      report.accept(Diagnosis.ok("brokers", brokers.size() + " advertised, and all are in reach"));
    } else if (faults.size() < brokers.size()) {
      report.accept(Diagnosis.warning("brokers", message, fix));
    } else {
      throw new CheckFailure("brokers", message, fix);
    }
  }

  private CheckFailure refused(Node node, AuthenticationException refusal) {
    String cause = redactor.causeOf(refusal);
    if (refusal instanceof SslAuthenticationException) {
      return new CheckFailure(
          "tls", "TLS with " + address(node) + " fails: " + cause, certificateFix(cause));
    } else if (refusal instanceof IllegalSaslStateException) {
      return wrongProtocol("login", node, "takes no SASL login", tls, false);
    }
    return new CheckFailure(
        "login",
        "the %s login to %s fails: %s".formatted(mechanism, address(node), cause),
        refusal instanceof UnsupportedSaslMechanismException
            ? "set " + variable("sasl.mechanism") + " to one that is enabled"
            : credentialsFix());
  }

  private static String certificateFix(String cause) {
    if (cause.matches("(?is).*(subject alternative|no name matching).*")) {
      return "call the broker by a name that its certificate has";
    } else if (cause.contains("fatal alert")) {
      return "if the broker wants a client certificate, set %s and its password"
          .formatted(variable("ssl.keystore.location"));
    }
    return "set %s to the certificate of the brokers' authority, and for a PEM file %s=PEM"
        .formatted(variable("ssl.truststore.location"), variable("ssl.truststore.type"));
  }

  private String credentialsFix() {
    if (String.valueOf(settings.get("sasl.jaas.config")).contains("IAMLoginModule")
        || setting("sasl.login.callback.handler.class", "").contains(".msk.")) {
      return "check the AWS credentials and AWS_REGION, and that they allow kafka-cluster:Connect";
    } else if (mechanism.equals("OAUTHBEARER")) {
      return "check %s, the client's id, secret and scope, and the issuer and audience that the brokers expect"
          .formatted(variable(KafkaLogin.TOKEN_ENDPOINT));
    }
    return "check the credentials in " + variable("sasl.jaas.config");
  }

  /** A listener hangs up on a protocol that is not its own, so the other is tried. */
  private CheckFailure hungUp(Node node, boolean connected, boolean timedOut) {
    if (connected && !sasl) {
      return wrongProtocol("login", node, "wants a SASL login", tls, true);
    } else if (!connected && speaks(node, !tls)) {
      return wrongProtocol("tls", node, tls ? "does not speak TLS" : "wants TLS", !tls, sasl);
    }
    return new CheckFailure(
        "reach",
        "what listens at %s %s, as no Kafka broker would"
            .formatted(address(node), timedOut ? "stays silent" : "hangs up"),
        "check the port in --bootstrap"
            + (tls ? ", and whether it wants a client certificate" : ""));
  }

  private static boolean speaks(Node node, boolean tls) {
    Map<String, Object> bare =
        Map.of("bootstrap.servers", address(node), "security.protocol", protocol(tls, false));
    try (BrokerConnection broker = new BrokerConnection(bare, node, BRIEF)) {
      broker.connect();
      return true;
    } catch (SslAuthenticationException untrusted) {
      return !new Redactor().causeOf(untrusted).contains("Unrecognized");
    } catch (IOException | KafkaException e) {
      return false;
    }
  }

  private static CheckFailure wrongProtocol(
      String check, Node node, String what, boolean tls, boolean sasl) {
    String fix = "set " + PROTOCOL + "=" + protocol(tls, sasl);
    return new CheckFailure(
        check,
        "the broker at " + address(node) + " " + what,
        check.equals("login") && sasl
            ? fix + ", " + variable("sasl.mechanism") + " and its credentials"
            : fix);
  }

  private static String protocol(boolean tls, boolean sasl) {
    return (sasl ? "SASL_" : "") + (tls ? "SSL" : "PLAINTEXT");
  }

  private static String address(Node node) {
    return (node.host().contains(":") ? "[" + node.host() + "]" : node.host()) + ":" + node.port();
  }

  private String setting(String name, String usual) {
    return settings.getOrDefault(name, usual).toString().strip();
  }
}
