package io.refinery.stream.kafka.topic;

import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the topics of all an instance's flows in a few requests, and tells each flow when its
 * own have changed. If a request fails, all are told, and find out for themselves.
 */
public final class TopicWatch {
  private static final Duration BETWEEN_DESCRIPTIONS = Duration.ofMillis(2_500);

  /**
   * What one flow wants to hear of.
   *
   * @param topics those whose id, partitions and settings matter
   * @param anyNewTopic whether it has a pattern
   * @param partitions those whose first and last offsets matter
   */
  public record Interest(Set<String> topics, boolean anyNewTopic, Set<TopicPartition> partitions) {}

  /** Neither call may wait. */
  public interface Listener {
    void topicsChanged();

    void offsetsMoved();
  }

  private enum Kind {
    TOPICS,
    STARTS,
    ENDS
  }

  private record Subscription(Interest interest, Map<Kind, Object> seen) {}

  private final Cluster cluster;
  private final String ownTopic;
  private final Map<Listener, Subscription> subscriptions = new ConcurrentHashMap<>();
  private Instant nextDescription = Instant.MIN;
  private volatile boolean brokerAway;

  /**
   * @param ownTopic is asked for even if no flow runs here, to know whether the broker answers
   */
  public TopicWatch(Cluster cluster, String ownTopic) {
    this.cluster = cluster;
    this.ownTopic = ownTopic;
  }

  public boolean isBrokerAway() {
    return brokerAway;
  }

  /** The first look counts as a change, as one may have come since the listener's own. */
  public void watch(Listener listener, @Nullable Interest interest) {
    subscriptions.compute(
        listener,
        (same, known) -> {
          if (interest == null) {
            return null;
          }
          return known != null && known.interest.equals(interest)
              ? known
              : new Subscription(interest, new ConcurrentHashMap<>());
        });
  }

  /** To be called about once a second, by one thread. */
  public void look() {
    if (Instant.now().isAfter(nextDescription)) {
      describe();
      nextDescription = Instant.now().plus(BETWEEN_DESCRIPTIONS);
      lookAt(Kind.STARTS, OffsetSpec.earliest());
    }
    lookAtEnds();
  }

  /** Any thread may call it. */
  public void lookAtEnds() {
    lookAt(Kind.ENDS, OffsetSpec.latest());
  }

  private void describe() {
    Map<Listener, Subscription> all = Map.copyOf(subscriptions);
    Set<String> names = new HashSet<>(Set.of(ownTopic));
    all.values().forEach(each -> names.addAll(each.interest.topics));
    try {
      Map<String, Topic> found = cluster.findAll(names);
      Set<String> existing =
          all.values().stream().anyMatch(each -> each.interest.anyNewTopic)
              ? cluster.topicNames()
              : Set.of();
      brokerAway = false;
      tell(
          all,
          Kind.TOPICS,
          wanted -> List.of(pick(found, wanted.topics), wanted.anyNewTopic ? existing : Set.of()));
    } catch (KafkaException e) {
      brokerAway = e instanceof TimeoutException;
      all.keySet().forEach(Listener::topicsChanged);
    }
  }

  private void lookAt(Kind kind, OffsetSpec spec) {
    Map<Listener, Subscription> all = Map.copyOf(subscriptions);
    Set<TopicPartition> partitions = new HashSet<>();
    all.values().forEach(each -> partitions.addAll(each.interest.partitions));
    if (partitions.isEmpty() || brokerAway) {
      return;
    }
    try {
      Map<TopicPartition, Long> offsets = cluster.offsets(partitions, spec);
      tell(all, kind, wanted -> pick(offsets, wanted.partitions));
    } catch (KafkaException e) {
      all.keySet().forEach(Listener::topicsChanged);
    }
  }

  private static void tell(
      Map<Listener, Subscription> all, Kind kind, Function<Interest, Object> view) {
    all.forEach(
        (listener, subscription) -> {
          Object now = view.apply(subscription.interest);
          if (now.equals(subscription.seen.put(kind, now))) {
            return;
          } else if (kind == Kind.TOPICS) {
            listener.topicsChanged();
          } else {
            listener.offsetsMoved();
          }
        });
  }

  private static <K, V> Map<K, V> pick(Map<K, V> all, Set<K> keys) {
    Map<K, V> picked = new HashMap<>();
    keys.forEach(key -> picked.compute(key, (same, none) -> all.get(key)));
    return picked;
  }
}
