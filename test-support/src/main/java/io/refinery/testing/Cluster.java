package io.refinery.testing;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Makes, writes and reads topics of text, as any Kafka client would. */
public record Cluster(String bootstrap) {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", bootstrap));
  }

  public void create(String topic, int partitions, Map<String, String> settings)
      throws InterruptedException, ExecutionException {
    try (Admin admin = admin()) {
      NewTopic wanted = new NewTopic(topic, Optional.of(partitions), Optional.empty());
      admin.createTopics(List.of(wanted.configs(settings))).all().get();
    }
  }

  public KafkaProducer<String, String> producer() {
    // A topic that was just made may refuse a first batch, and then for good if it takes the
    // second.
    return new KafkaProducer<>(
        Map.of(
            "bootstrap.servers",
            bootstrap,
            "batch.size",
            128 << 10,
            "max.in.flight.requests.per.connection",
            1),
        new StringSerializer(),
        new StringSerializer());
  }

  /** Sends values without keys, to the first so many partitions in turn. */
  public void send(String topic, int partitions, Stream<String> values) {
    AtomicInteger sent = new AtomicInteger();
    send(
        values.map(
            value ->
                new ProducerRecord<>(topic, sent.getAndIncrement() % partitions, null, value)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the first failure.
  public void send(Stream<ProducerRecord<String, String>> records) {
    AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    try (KafkaProducer<String, String> producer = producer()) {
      records.forEachOrdered(
          record -> producer.send(record, (sent, error) -> failure.compareAndSet(null, error)));
    }
    if (failure.get() != null) {
      throw new KafkaException(failure.get());
    }
  }

  /** The value of every record that is committed by now, each partition's in order. */
  public List<String> values(String topic) {
    List<String> values = new ArrayList<>();
    readCommitted(topic, record -> values.add(record.value()));
    return values;
  }

  /** Hands over every record that is committed by now, each partition's in order. */
  public void readCommitted(String topic, Consumer<ConsumerRecord<String, String>> reader) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", bootstrap, "isolation.level", "read_committed");
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      Instant deadline = Instant.now().plus(PATIENCE);
      while (ends.entrySet().stream().anyMatch(e -> consumer.position(e.getKey()) < e.getValue())) {
        if (Instant.now().isAfter(deadline)) {
          throw new IllegalStateException(topic + " could not be read to its end");
        }
        consumer.poll(Duration.ofMillis(100)).forEach(reader);
      }
    }
  }
}
