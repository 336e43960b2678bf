package io.refinery.service.flow;

import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Outage;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/** A topic's most recent records, which serve to catch misspelt names and to type targets. */
@Singleton
public final class TopicSample implements AutoCloseable {
  private static final int RECORDS = 1_000;
  private static final int PARTITIONS = 16;
  private static final int BYTES = 8 << 20;
  private static final Duration BUDGET = Duration.ofMillis(500);
  private static final Duration POLL = Duration.ofMillis(20);

  private final Cluster cluster;
  private final KafkaConsumer<byte[], byte[]> consumer;

  public TopicSample(Cluster cluster) {
    this.cluster = cluster;
    consumer =
        cluster.consumer(
            Map.of(
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                10,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                256 << 10));
  }

  /** Hands over those that have a value, as many as there is time and room for. */
  synchronized void read(String topic, Consumer<ConsumerRecord<byte[], byte[]>> action) {
    try {
      readEnds(topic, action);
    } catch (Outage | KafkaException e) {
      // The flow itself will wait for a topic that cannot be read, and say why.
    }
  }

  /** The topics that exist, or none while Kafka does not say. */
  public Set<String> names() {
    try {
      return cluster.topicNames();
    } catch (Outage | KafkaException e) {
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
    } catch (Outage | KafkaException e) {
      // The flow looks again before it writes.
      return Optional.empty();
    }
  }

  private void readEnds(String topic, Consumer<ConsumerRecord<byte[], byte[]>> action) {
    Map<TopicPartition, Long> ends = new HashMap<>();
    cluster
        .ends(cluster.partitions(topic).keySet(), IsolationLevel.READ_COMMITTED)
        .entrySet()
        .stream()
        .filter(end -> end.getValue() > 0)
        .limit(PARTITIONS)
        .forEach(end -> ends.put(end.getKey(), end.getValue()));
    consumer.assign(ends.keySet());
    try {
      ends.forEach(
          (partition, end) -> consumer.seek(partition, Math.max(0, end - RECORDS / ends.size())));
      long room = BYTES;
      long deadline = System.nanoTime() + BUDGET.toNanos();
      while (!ends.isEmpty() && System.nanoTime() < deadline && room > 0) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          if (record.value() != null
              && room > 0
              && System.nanoTime() < deadline + BUDGET.toNanos()) {
            room -= record.value().length;
            action.accept(record);
          }
        }
        List<TopicPartition> done =
            ends.keySet().stream()
                .filter(each -> consumer.position(each) >= ends.getOrDefault(each, 0L))
                .toList();
        consumer.pause(done);
        done.forEach(ends::remove);
      }
    } finally {
      consumer.unsubscribe();
    }
  }

  @Override
  public synchronized void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
