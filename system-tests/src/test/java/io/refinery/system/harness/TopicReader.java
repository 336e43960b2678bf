package io.refinery.system.harness;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Follows a topic's committed records from its beginning, in the background. */
public final class TopicReader {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Servers servers;
  private final String topic;
  private final Future<?> reading;
  private volatile boolean finishing;

  /** The topic need not exist yet. */
  public TopicReader(
      Servers servers, String topic, Consumer<ConsumerRecord<byte[], byte[]>> action) {
    this.servers = servers;
    this.topic = topic;
    reading = servers.inBackground("reader of " + topic, () -> read(action));
  }

  /** Returns once it has read all that is committed by now. */
  public void finish() throws Exception {
    finishing = true;
    servers.await("the end of " + topic, reading::isDone);
    reading.get();
  }

  private void read(Consumer<ConsumerRecord<byte[], byte[]>> action) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            servers.bootstrap(),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "metadata.recovery.strategy",
            "none",
            "default.api.timeout.ms",
            (int) Servers.PATIENCE.toMillis(),
            "max.poll.records",
            10_000,
            "fetch.min.bytes",
            64 << 10,
            "fetch.max.wait.ms",
            100);
    var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    try {
      List<TopicPartition> partitions =
          servers
              .await(topic, () -> consumer.partitionsFor(topic), found -> !found.isEmpty())
              .stream()
              .map(each -> new TopicPartition(topic, each.partition()))
              .toList();
      consumer.assign(partitions);
      while (!finishing) {
        consumer.poll(POLL).forEach(action);
      }
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer.poll(POLL).forEach(action);
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
