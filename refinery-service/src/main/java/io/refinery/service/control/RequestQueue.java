package io.refinery.service.control;

import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.stored.StoredCommand;
import io.refinery.service.catalog.CatalogCodec;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.cluster.Cluster;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Puts publishes and commands in one order. A command follows all that was published before it was
 * given. A producer may spread one flow's texts over partitions, so those are merged by time.
 */
final class RequestQueue implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(RequestQueue.class);
  private static final long MOST_BYTES = 32 << 20;
  private static final int BYTES_PER_RECORD = 200;

  private final Cluster cluster;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, String> names;
  private final Map<TopicPartition, Deque<ConsumerRecord<byte[], byte[]>>> queues = new HashMap<>();

  RequestQueue(Cluster cluster, Map<String, Long> progress) {
    this.cluster = cluster;
    names = partitions();
    consumer = cluster.consumer(Map.of());
    consumer.assign(names.keySet());
    names.forEach(
        (partition, name) -> {
          queues.put(partition, new ArrayDeque<>());
          consumer.seek(partition, progress.getOrDefault(name, 0L));
        });
  }

  /** Whether the topics have gained partitions, or were made anew. */
  boolean isOutdated() {
    return !partitions().equals(names);
  }

  private Map<TopicPartition, String> partitions() {
    Map<TopicPartition, String> all = new HashMap<>();
    for (String topic : List.of(Topics.FLOWS, ControlTopics.COMMANDS.topic())) {
      Map<TopicPartition, String> found = cluster.partitions(topic);
      if (found.isEmpty()) {
        ControlTopics.create(cluster);
        throw new UnavailableException("the topic " + topic + " was missing, and is made again");
      }
      all.putAll(found);
    }
    return all;
  }

  /** What has arrived, in the order in which to decide it. */
  List<Request> take(Duration wait) {
    long bytes = poll(wait);
    if (bytes == 0) {
      return List.of();
    }
    Map<TopicPartition, Long> ends = cluster.ends(names.keySet(), IsolationLevel.READ_COMMITTED);
    long deadline = System.nanoTime() + Cluster.PATIENCE.toNanos();
    while (!hasRead(ends) && bytes < MOST_BYTES && System.nanoTime() < deadline) {
      bytes += poll(wait);
    }
    List<Request> ordered = new ArrayList<>();
    Deque<ConsumerRecord<byte[], byte[]>> commands = queue(ControlTopics.COMMANDS);
    while (!commands.isEmpty()) {
      ConsumerRecord<byte[], byte[]> record = commands.remove();
      StoredCommand command = decode(record);
      if (command == null) {
        continue;
      }
      Map<TopicPartition, Long> before = new HashMap<>();
      names.forEach(
          (partition, name) -> before.put(partition, command.getAfter().getOrDefault(name, 0L)));
      if (hasRead(before)) {
        merge(before, ordered);
        ordered.add(new Request(nameOf(ControlTopics.COMMANDS), record, command));
      } else {
        consumer.seek(ControlTopics.COMMANDS, record.offset());
        commands.clear();
      }
    }
    merge(Map.of(), ordered);
    return ordered;
  }

  private long poll(Duration wait) {
    long bytes = 0;
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
      queue(new TopicPartition(record.topic(), record.partition())).add(record);
      bytes += BYTES_PER_RECORD + record.serializedKeySize() + record.serializedValueSize();
    }
    return bytes;
  }

  private boolean hasRead(Map<TopicPartition, Long> offsets) {
    return offsets.entrySet().stream()
        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
  }

  /** Moves publishes that lie before the given offsets, where there are any, oldest first. */
  private void merge(Map<TopicPartition, Long> before, List<Request> ordered) {
    while (true) {
      Optional<TopicPartition> oldest =
          names.keySet().stream()
              .filter(partition -> !queue(partition).isEmpty())
              .filter(
                  partition ->
                      queue(partition).element().offset()
                          < before.getOrDefault(partition, Long.MAX_VALUE))
              .min(Comparator.comparingLong(partition -> queue(partition).element().timestamp()));
      if (oldest.isEmpty()) {
        return;
      }
      ordered.add(new Request(nameOf(oldest.get()), queue(oldest.get()).remove(), null));
    }
  }

  private static @Nullable StoredCommand decode(ConsumerRecord<byte[], byte[]> record) {
    try {
      return record.value() == null
          ? null
          : CatalogCodec.decode(record.value(), StoredCommand.class);
    } catch (RuntimeException e) {
      LOG.warnf("Offset %d of %s is skipped: %s", record.offset(), record.topic(), e.getMessage());
      return null;
    }
  }

  private Deque<ConsumerRecord<byte[], byte[]>> queue(TopicPartition partition) {
    return Objects.requireNonNull(queues.get(partition));
  }

  private String nameOf(TopicPartition partition) {
    return Objects.requireNonNull(names.get(partition));
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
