package io.refinery.local;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The variables by which the service reaches a secured cluster serve the other programs too. */
public final class KafkaVariables {
  private static final String PREFIX = "REFINERY_KAFKA_";

  private KafkaVariables() {}

  public static Map<String, String> clientSettings(String brokers) {
    Map<String, String> settings = new HashMap<>();
    System.getenv()
        .forEach(
            (variable, value) -> {
              if (variable.startsWith(PREFIX) && !value.isEmpty()) {
                String name = variable.substring(PREFIX.length()).replace('_', '.');
                settings.put(name.toLowerCase(Locale.ROOT), value);
              }
            });
    settings.put("bootstrap.servers", brokers);
    return settings;
  }
}
