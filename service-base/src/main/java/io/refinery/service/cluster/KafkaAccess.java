package io.refinery.service.cluster;

import io.refinery.contracts.KafkaLogin;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.microprofile.config.Config;

/**
 * How to reach the cluster.
 *
 * @param clientSettings what every Kafka client starts from, {@code bootstrap.servers} included
 */
public record KafkaAccess(Map<String, Object> clientSettings) {
  private static final String PREFIX = "refinery.kafka.";

  public static KafkaAccess from(Config config) {
    Map<String, String> settings = new HashMap<>();
    for (String name : config.getPropertyNames()) {
      String value = name.startsWith(PREFIX) ? config.getConfigValue(name).getRawValue() : null;
      if (value != null) {
        settings.put(name.substring(PREFIX.length()), value);
      }
    }
    KafkaLogin.prepare(settings);
    return new KafkaAccess(Map.copyOf(settings));
  }

  /** For a program that is no service: these brokers, with the variables that a service takes. */
  public static KafkaAccess ofVariables(Map<String, String> variables, String bootstrap) {
    Config config =
        new SmallRyeConfigBuilder().withSources(new EnvConfigSource(variables, 0)).build();
    Map<String, Object> settings = new HashMap<>(from(config).clientSettings);
    settings.put("bootstrap.servers", bootstrap);
    return new KafkaAccess(Map.copyOf(settings));
  }

  /** The settings may hold a password. */
  @Override
  public String toString() {
    return "Kafka at " + clientSettings.get("bootstrap.servers");
  }

  /** The operator's timeouts, named for Kafka Streams. They win over Refinery's own. */
  public Map<String, Object> streamsTimeouts() {
    Map<String, Object> timeouts = sessionTimeouts("main.consumer.");
    timeouts.putAll(transactionTimeout("producer."));
    return timeouts;
  }

  Map<String, Object> sessionTimeouts(String prefix) {
    return given(prefix, "session.timeout.ms", "heartbeat.interval.ms");
  }

  Map<String, Object> transactionTimeout(String prefix) {
    return given(prefix, "transaction.timeout.ms");
  }

  private Map<String, Object> given(String prefix, String... names) {
    Map<String, Object> found = new HashMap<>();
    for (String name : names) {
      Object value = clientSettings.get(name);
      if (value != null) {
        found.put(prefix + name, value);
      }
    }
    return found;
  }
}
