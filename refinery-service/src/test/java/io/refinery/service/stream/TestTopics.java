package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.stream.topic.StreamAdmin;
import io.refinery.service.stream.topic.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.core.ConditionFactory;

/** A user's view of the broker: plain clients, and only committed records. */
final class TestTopics implements AutoCloseable {
  final KafkaAccess kafka;
  final Admin admin;
  final StreamAdmin cluster;
  private Producer<byte[], byte[]> producer;
  private final TopicReader reader;

  TestTopics(String bootstrap) {
    kafka = new KafkaAccess(Map.of("bootstrap.servers", bootstrap));
    admin = Admin.create(kafka.clientSettings());
    cluster = new StreamAdmin(kafka);
    reader = new TopicReader(kafka);
    producer = sender();
  }

  Producer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(kafka.clientSettings());
    // A topic that was just made may refuse a first batch, and then for good if it takes the
    // second.
    settings.put("max.in.flight.requests.per.connection", 1);
    settings.putAll(more);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  void create(String topic, int partitions) {
    create(topic, partitions, Map.of());
  }

  void create(String topic, int partitions, Map<String, String> settings) {
    cluster.growOrCreate(topic, partitions, settings);
  }

  /** Deletes a topic and makes it again, unless a client is quicker. */
  void recreate(String topic, int partitions) {
    String old = cluster.find(topic).id();
    cluster.deleteTopic(topic);
    eventually()
        .ignoreExceptions()
        .until(
            () -> cluster.findOrCreate(topic, partitions, Map.of()),
            made -> !made.id().equals(old));
    // It would go on with the sequence numbers that it had in the old one.
    producer.close();
    producer = sender();
  }

  private Producer<byte[], byte[]> sender() {
    return producer(Map.of("max.request.size", 20_000_000, "metadata.max.age.ms", 500));
  }

  /** Single quotes in the value stand for double ones. */
  static ProducerRecord<byte[], byte[]> record(
      String topic, int partition, Long timestamp, String key, String value) {
    return new ProducerRecord<>(
        topic, partition, timestamp, bytes(key), value == null ? null : bytes(json(value)));
  }

  void send(String topic, int partition, String key, String value) {
    send(List.of(record(topic, partition, null, key, value)));
  }

  void send(List<ProducerRecord<byte[], byte[]>> records) {
    var sent = records.stream().map(producer::send).toList();
    producer.flush();
    sent.forEach(StreamAdmin::answer);
  }

  /** Everything that is committed, partition by partition. */
  List<ConsumerRecord<byte[], byte[]>> read(String topic) {
    List<TopicPartition> partitions = cluster.find(topic).allPartitions();
    Map<TopicPartition, Long> ends = cluster.offsets(partitions, OffsetSpec.latest());
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    partitions.forEach(partition -> reader.read(partition, 0, ends.get(partition), records::add));
    return records;
  }

  /** Waits for this many records, as a commit reaches its partitions one by one. */
  List<ConsumerRecord<byte[], byte[]>> read(String topic, int count) {
    return eventually().until(() -> read(topic), records -> records.size() == count);
  }

  /** The values, with single quotes for double ones. */
  List<String> values(String topic, int count) {
    return read(topic, count).stream()
        .map(record -> record.value() == null ? null : text(record.value()).replace('"', '\''))
        .toList();
  }

  static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofSeconds(60));
  }

  static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  static String header(ConsumerRecord<?, ?> record, String name) {
    return text(record.headers().lastHeader(name).value());
  }

  @Override
  public void close() {
    producer.close();
    reader.close();
    cluster.close();
    admin.close();
  }
}
