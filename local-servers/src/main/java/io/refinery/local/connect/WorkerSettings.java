package io.refinery.local.connect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a Connect worker needs to run flows' sinks, alone or in a cluster. */
final class WorkerSettings {
  private WorkerSettings() {}

  static Map<String, String> forSinks(Map<String, String> kafka) {
    Map<String, String> settings = new HashMap<>();
    for (String client : List.of("", "consumer.", "producer.", "admin.")) {
      kafka.forEach((name, value) -> settings.put(client + name, value));
    }
    settings.put("key.converter", "org.apache.kafka.connect.storage.StringConverter");
    settings.put("value.converter", "org.apache.kafka.connect.storage.StringConverter");
    settings.put("offset.flush.interval.ms", "2000");
    settings.put("config.providers", "env");
    settings.put(
        "config.providers.env.class",
        "org.apache.kafka.common.config.provider.EnvVarConfigProvider");
    settings.put("config.providers.env.param.allowlist.pattern", "REFINERY_(SECRET|CONNECTION)_.*");
    // A killed worker holds its partitions for this long. It is the least that brokers allow.
    settings.put("consumer.session.timeout.ms", "6000");
    settings.put("consumer.heartbeat.interval.ms", "1000");
    settings.put("consumer.metadata.max.age.ms", "5000");
    settings.put("consumer.allow.auto.create.topics", "false");
    return settings;
  }
}
