package io.refinery.service.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads ranges of committed records, outside any group. Threads that share one take turns. */
public final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(20);

  private final Cluster cluster;
  private final KafkaConsumer<byte[], byte[]> consumer;

  public TopicReader(Cluster cluster) {
    this(cluster, Map.of());
  }

  public TopicReader(Cluster cluster, Map<String, Object> consumerSettings) {
    this.cluster = cluster;
    Map<String, Object> settings = new HashMap<>(consumerSettings);
    // A fetch that waits at the end of one range holds up the first fetch of the next.
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 1);
    consumer = cluster.consumer(settings);
  }

  /** Hands over the records from one offset up to another, for as long as more are wanted. */
  public void read(
      TopicPartition partition,
      long from,
      long to,
      Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
    read(partition, from, to, wantsMore, () -> true);
  }

  /** The same, but it also asks before each poll, as that may bring no record. */
  public synchronized void read(
      TopicPartition partition,
      long from,
      long to,
      Predicate<ConsumerRecord<byte[], byte[]>> wantsMore,
      BooleanSupplier goesOn) {
    consumer.assign(List.of(partition));
    consumer.seek(partition, from);
    Instant deadline = Instant.now().plus(cluster.patience());
    for (long position = from; position < to && goesOn.getAsBoolean(); ) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.offset() >= to || !wantsMore.test(record)) {
          return;
        }
      }
      long reached = consumer.position(partition);
      if (reached != position) {
        position = reached;
        deadline = Instant.now().plus(cluster.patience());
      } else if (Instant.now().isAfter(deadline)) {
        throw cluster.timeout(null);
      }
    }
  }

  @Override
  public synchronized void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
