package io.refinery.service.cluster;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Creates a topic with as many of its settings as the cluster's policy grants. Each platform words
 * its refusals in its own way, so the settings are tried one by one, without creating anything. One
 * whose loss would lose records is never given up.
 */
public final class TopicPolicy {
  private static final Logger LOG = Logger.getLogger(TopicPolicy.class);
  private static final long MIB = 1024 * 1024;

  /** Tried in turn for a refused size. The broker's default comes after them. */
  private static final Map<String, List<Long>> OTHER_SIZES =
      Map.of(
          TopicConfig.SEGMENT_BYTES_CONFIG,
          List.of(50 * MIB, 100 * MIB, 256 * MIB),
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
          List.of(8 * MIB, 4 * MIB, 2 * MIB));

  private static final Set<String> RETENTION =
      Set.of(TopicConfig.RETENTION_MS_CONFIG, TopicConfig.RETENTION_BYTES_CONFIG);

  /** Waits for a client's answer, and throws what the cluster has answered. */
  public interface Waiter {
    <T> T await(Future<T> request);
  }

  private final Admin admin;
  private final Waiter waiter;

  public TopicPolicy(Admin admin, Waiter waiter) {
    this.admin = admin;
    this.waiter = waiter;
  }

  /** Throws a {@link PolicyViolationException} that names the setting, if there is no way. */
  public void create(NewTopic wanted) {
    if (refusalOf(wanted, false) != null) {
      NewTopic granted = negotiate(wanted);
      waiter.await(admin.createTopics(List.of(granted)).all());
      LOG.infof(
          "The cluster's policy gives %s the settings %s, in place of %s",
          wanted.name(), granted.configs(), new TreeMap<>(wanted.configs()));
    }
  }

  /** The topic that {@link #create} would make. This creates nothing. */
  public NewTopic granted(NewTopic wanted) {
    return refusalOf(wanted, true) == null ? wanted : negotiate(wanted);
  }

  private NewTopic negotiate(NewTopic wanted) {
    Map<String, String> granted = new TreeMap<>();
    String cleanup = wanted.configs().get(TopicConfig.CLEANUP_POLICY_CONFIG);
    if (cleanup != null) {
      granted.put(TopicConfig.CLEANUP_POLICY_CONFIG, cleanup);
    }
    NewTopic topic = with(wanted, granted);
    ApiException refusal = refusalOf(topic, true);
    if (refusal != null) {
      topic =
          new NewTopic(wanted.name(), Optional.of(wanted.numPartitions()), Optional.empty())
              .configs(Map.copyOf(granted));
      if (refusalOf(topic, true) != null) {
        throw refused(wanted, "", refusal);
      }
    }
    // Backwards, so that tiering comes before the local retention that depends on it.
    for (String name : new TreeMap<>(wanted.configs()).descendingKeySet()) {
      String value = requireNonNull(wanted.configs().get(name));
      refusal = granted.containsKey(name) ? null : tryOut(topic, granted, name, value);
      if (refusal == null) {
        continue;
      }
      boolean expires = !TopicConfig.CLEANUP_POLICY_COMPACT.equals(cleanup);
      if (RETENTION.contains(name) && expires && !keepsAsMuch(with(topic, granted), name, value)) {
        throw refused(
            wanted,
            " with " + name + "=" + value + ", without which it would lose records",
            refusal);
      }
      for (long size : OTHER_SIZES.getOrDefault(name, List.of())) {
        boolean isRaise = name.equals(TopicConfig.SEGMENT_BYTES_CONFIG);
        if (isRaise == size > Long.parseLong(value)
            && tryOut(topic, granted, name, String.valueOf(size)) == null) {
          break;
        }
      }
    }
    return with(topic, granted);
  }

  /** Adds a setting to those granted, or gives the refusal. */
  private @Nullable ApiException tryOut(
      NewTopic topic, Map<String, String> granted, String name, String value) {
    granted.put(name, value);
    ApiException refusal = refusalOf(with(topic, granted), true);
    if (refusal != null) {
      granted.remove(name);
    }
    return refusal;
  }

  /** Whether the broker's default is a retention at least as long. A negative one has no end. */
  private boolean keepsAsMuch(NewTopic topic, String name, String wanted) {
    ConfigEntry given = waiter.await(request(topic, true).config(topic.name())).get(name);
    return given != null
        && given.value() != null
        && Long.compareUnsigned(Long.parseLong(given.value()), Long.parseLong(wanted)) >= 0;
  }

  private @Nullable ApiException refusalOf(NewTopic topic, boolean validateOnly) {
    try {
      waiter.await(request(topic, validateOnly).all());
      return null;
    } catch (PolicyViolationException | InvalidRequestException refusal) {
      return refusal;
    } catch (InvalidConfigurationException refusal) {
      // Its subclasses stand for other things, such as a missing ACL or too few brokers.
      if (refusal.getClass() != InvalidConfigurationException.class) {
        throw refusal;
      }
      return refusal;
    }
  }

  private CreateTopicsResult request(NewTopic topic, boolean validateOnly) {
    return admin.createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(validateOnly));
  }

  private static NewTopic with(NewTopic topic, Map<String, String> settings) {
    Optional<Short> replicas = Optional.of(topic.replicationFactor()).filter(count -> count > 0);
    return new NewTopic(topic.name(), Optional.of(topic.numPartitions()), replicas)
        .configs(new TreeMap<>(settings));
  }

  private static PolicyViolationException refused(NewTopic topic, String how, ApiException why) {
    return new PolicyViolationException(
        "the cluster's policy refuses the topic %s%s (%s); have it allowed, or create the topic yourself"
            .formatted(topic.name(), how, why.getMessage()));
  }
}
