package io.refinery.profiles.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Topics;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.StoredWatch;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Follows the catalog's list of the topics to profile. */
public final class WatchedTopics implements AutoCloseable {
  private static final TopicPartition CATALOG = new TopicPartition(Topics.CATALOG, 0);
  private static final AvroCodec<StoredWatch> CODEC = new AvroCodec<>(StoredWatch.class);
  private static final Duration POLL = Duration.ofMillis(500);

  /** How soon a topic that was deleted and made again is noticed. */
  private static final Duration WHILE_SETTLED = Duration.ofSeconds(2);

  /**
   * A topic to profile that exists.
   *
   * @param id tells it from a deleted topic of the same name
   */
  record Watch(String id, long since, String format, String options) {}

  private final Cluster cluster;
  private final Worker worker = new Worker("watches", this::follow);
  private volatile Map<String, Watch> current = Map.of();
  private volatile boolean loaded;

  public WatchedTopics(Cluster cluster) {
    this.cluster = cluster;
  }

  public void start() {
    worker.start();
  }

  public boolean isLoaded() {
    return loaded;
  }

  public int count() {
    return current.size();
  }

  Map<String, Watch> current() {
    return current;
  }

  private void follow(BooleanSupplier running) {
    if (cluster.partitions(CATALOG.topic()).isEmpty()) {
      loaded = true;
      return;
    }
    Map<String, StoredWatch> wanted = new HashMap<>();
    try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer(Map.of())) {
      consumer.assign(List.of(CATALOG));
      long end = Collections.max(consumer.endOffsets(List.of(CATALOG)).values());
      Instant nextLook = Instant.MIN;
      while (running.getAsBoolean()) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
        records.forEach(record -> note(record, wanted));
        boolean settled = records.isEmpty() && current.size() == wanted.size();
        if (consumer.position(CATALOG) >= end && (!settled || Instant.now().isAfter(nextLook))) {
          nextLook = Instant.now().plus(WHILE_SETTLED);
          current = existing(wanted);
          loaded = true;
        }
      }
    }
  }

  private static void note(ConsumerRecord<byte[], byte[]> record, Map<String, StoredWatch> wanted) {
    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
    if (key.startsWith(Topics.WATCH_KEYS)) {
      wanted.compute(
          key.substring(Topics.WATCH_KEYS.length()),
          (topic, before) -> record.value() == null ? null : CODEC.decode(record.value()));
    }
  }

  private Map<String, Watch> existing(Map<String, StoredWatch> wanted) {
    Map<String, Watch> found = new HashMap<>();
    for (TopicDescription topic : cluster.describeAllowed(wanted.keySet())) {
      StoredWatch watch = requireNonNull(wanted.get(topic.name()));
      found.put(
          topic.name(),
          new Watch(
              topic.topicId().toString(), watch.getSince(), watch.getFormat(), watch.getOptions()));
    }
    return found;
  }

  @Override
  public void close() {
    worker.close();
  }
}
