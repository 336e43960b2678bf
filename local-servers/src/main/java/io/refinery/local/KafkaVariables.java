package io.refinery.local;

import io.refinery.contracts.KafkaLogin;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The variables by which the service reaches a secured cluster serve the other programs too. */
public final class KafkaVariables {
  private static final String PREFIX = "REFINERY_KAFKA_";

  private KafkaVariables() {}

  public static Map<String, String> clientSettings(String brokers) {
    Map<String, String> settings = clientSettings();
    settings.put("bootstrap.servers", brokers);
    return settings;
  }

  public static Map<String, String> clientSettings() {
    Map<String, String> settings = under(PREFIX);
    KafkaLogin.prepare(settings);
    return settings;
  }

  /** Reads a variable such as {@code PREFIX_GROUP_ID} as the setting {@code group.id}. */
  public static Map<String, String> under(String prefix) {
    Map<String, String> settings = new HashMap<>();
    System.getenv()
        .forEach(
            (variable, value) -> {
              if (variable.startsWith(prefix) && !value.isEmpty()) {
                String name = variable.substring(prefix.length()).replace('_', '.');
                settings.put(name.toLowerCase(Locale.ROOT), value);
              }
            });
    return settings;
  }
}
