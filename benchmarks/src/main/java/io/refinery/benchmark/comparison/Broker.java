package io.refinery.benchmark.comparison;

import io.refinery.testing.Cluster;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The one broker of all contenders, whose topics have one partition unless a part says. */
final class Broker implements AutoCloseable {
  private final Cluster cluster;
  private final Admin admin;
  private final Set<String> loaded = new HashSet<>();

  Broker(String bootstrap) {
    cluster = new Cluster(bootstrap);
    admin = cluster.admin();
  }

  String bootstrap() {
    return cluster.bootstrap();
  }

  void create(String topic, Map<String, String> settings)
      throws InterruptedException, ExecutionException {
    cluster.create(topic, 1, settings);
  }

  void create(String topic, int partitions) throws InterruptedException, ExecutionException {
    cluster.create(topic, partitions, Map.of());
  }

  void delete(String... topics) throws InterruptedException, ExecutionException {
    admin.deleteTopics(List.of(topics)).all().get();
  }

  /** The topic that holds these orders. */
  String topicOf(Workload workload) throws Exception {
    return load(workload.name(), workload, order -> order);
  }

  /** Fills a topic the first time that it is asked for. */
  String load(String topic, Workload workload, UnaryOperator<String> change) throws Exception {
    return load(topic, 1, workload, change);
  }

  String load(String topic, int partitions, Workload workload, UnaryOperator<String> change)
      throws Exception {
    if (loaded.add(topic)) {
      cluster.create(topic, partitions, Map.of());
      try (KafkaProducer<String, String> producer = producer();
          Stream<String> orders = workload.lines()) {
        long id = 0;
        for (Iterator<String> each = orders.iterator(); each.hasNext(); ) {
          send(producer, topic, ++id, change.apply(each.next()));
        }
      }
    }
    return topic;
  }

  KafkaProducer<String, String> producer() {
    return cluster.producer();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost order fails the round's check.
  static void send(KafkaProducer<String, String> producer, String topic, long id, String order) {
    producer.send(new ProducerRecord<>(topic, String.valueOf(id), order));
  }

  /** A reader of committed records, at the topic's start. */
  KafkaConsumer<byte[], byte[]> consumer(String topic) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            bootstrap(),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            10_000,
            "receive.buffer.bytes",
            -1);
    var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.assign(List.of(new TopicPartition(topic, 0)));
    return consumer;
  }

  /** Hands over every committed record, waiting for any transaction that is open. */
  void read(String topic, Consumer<ConsumerRecord<byte[], byte[]>> reader)
      throws InterruptedException, ExecutionException {
    try (KafkaConsumer<byte[], byte[]> consumer = consumer(topic)) {
      for (PartitionInfo each : consumer.partitionsFor(topic)) {
        TopicPartition partition = new TopicPartition(topic, each.partition());
        long end = end(partition);
        consumer.assign(List.of(partition));
        while (consumer.position(partition) < end) {
          consumer.poll(Duration.ofMillis(100)).forEach(reader);
        }
      }
    }
  }

  boolean hasRecords(String topic) throws InterruptedException, ExecutionException {
    return admin.listTopics().names().get().contains(topic)
        && end(new TopicPartition(topic, 0)) > 0;
  }

  /** The offset after the last record, committed or not. */
  private long end(TopicPartition partition) throws InterruptedException, ExecutionException {
    return admin
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .get()
        .offset();
  }

  long committed(String group) throws InterruptedException, ExecutionException {
    return admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .filter(Objects::nonNull)
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  @Override
  public void close() {
    admin.close();
  }
}
