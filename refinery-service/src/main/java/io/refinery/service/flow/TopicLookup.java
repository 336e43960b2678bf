package io.refinery.service.flow;

import io.refinery.contracts.UnavailableException;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.sample.TopicSampler;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/** What a flow's check asks about topics. Where Kafka does not say, the check goes on without. */
@Singleton
public final class TopicLookup {
  private static final int PARTITIONS = 16;
  private static final TopicSampler.Budget BUDGET =
      new TopicSampler.Budget(1_000, 8 << 20, Duration.ofMillis(500), false);

  private final Cluster cluster;

  public TopicLookup(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Hands over recent records that have a value, as many as there is time and room for. */
  void read(String topic, Consumer<ConsumerRecord<byte[], byte[]>> action) {
    try {
      List<TopicPartition> written =
          cluster
              .ends(cluster.partitions(topic).keySet(), IsolationLevel.READ_COMMITTED)
              .entrySet()
              .stream()
              .filter(end -> end.getValue() > 0)
              .limit(PARTITIONS)
              .map(Map.Entry::getKey)
              .toList();
      new TopicSampler(cluster).newest(written, BUDGET).forEach(action);
    } catch (UnavailableException | KafkaException e) {
      // The flow itself will wait for a topic that cannot be read, and say why.
    }
  }

  /** The topics that exist, or none while Kafka does not say. */
  public Set<String> names() {
    try {
      return cluster.topicNames();
    } catch (UnavailableException | KafkaException e) {
      // The flow looks for itself.
      return Set.of();
    }
  }

  /** Empty for a topic that is missing, or that Kafka will not describe. */
  public Optional<Boolean> isCompacted(String topic) {
    try {
      return cluster.describe(List.of(topic)).stream()
          .findAny()
          .map(found -> cluster.setting(topic, TopicConfig.CLEANUP_POLICY_CONFIG))
          .map(policy -> policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT));
    } catch (UnavailableException | KafkaException e) {
      // The flow looks again before it writes.
      return Optional.empty();
    }
  }
}
