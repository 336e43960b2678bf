package io.refinery.testing;

import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** A broker's policy with the rules for topics that are reported of a managed platform. */
public final class ManagedPolicy implements CreateTopicPolicy {
  private static final String PLATFORM = "managed.platform";
  private static final long MIB = 1024 * 1024;
  private static final Set<String> OF_MSK_SERVERLESS =
      Set.of(
          "cleanup.policy",
          "compression.type",
          "max.message.bytes",
          "message.timestamp.difference.max.ms",
          "message.timestamp.type",
          "retention.bytes",
          "retention.ms");

  public enum Platform {
    CONFLUENT_CLOUD,
    MSK_SERVERLESS;

    /** Adds the policy to a broker's settings. */
    public void addTo(Map<String, String> settings) {
      settings.put("create.topic.policy.class.name", ManagedPolicy.class.getName());

      settings.put(PLATFORM, name());
    }
  }

  private Platform platform = Platform.CONFLUENT_CLOUD;

  @Override
  public void configure(Map<String, ?> settings) {
    platform = Platform.valueOf(String.valueOf(settings.get(PLATFORM)));
  }

  @Override
  public void validate(CreateTopicPolicy.RequestMetadata topic) {
    if (!topic.topic().startsWith("__")) {
      topic.configs().forEach(this::check);
    }
  }

  private void check(String name, String value) {
    boolean refused =
        (platform == Platform.MSK_SERVERLESS && !OF_MSK_SERVERLESS.contains(name))
            || (name.equals("segment.bytes") && Long.parseLong(value) < 50 * MIB)
            || (name.equals("max.message.bytes") && Long.parseLong(value) > 8 * MIB);
    if (refused) {
      throw new PolicyViolationException("not on this platform");
    }
  }

  @Override
  public void close() {}
}
