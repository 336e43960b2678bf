package io.refinery.service.cluster;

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
    Map<String, Object> settings = new HashMap<>();
    for (String name : config.getPropertyNames()) {
      if (name.startsWith(PREFIX)) {
        settings.put(name.substring(PREFIX.length()), config.getConfigValue(name).getRawValue());
      }
    }
    return new KafkaAccess(Map.copyOf(settings));
  }
}
