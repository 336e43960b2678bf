package io.refinery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;

/** A user's view of the broker: plain clients, and only committed records. */
public final class TestTopics implements AutoCloseable {
  public final Map<String, Object> settings;
  public final Admin admin;
  private Producer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> consumer;

  /** A topic as the broker has it. */
  public record Described(String id, int partitions, Map<String, String> settings) {}

  public TestTopics(String bootstrap) {
    settings = Map.of("bootstrap.servers", bootstrap);
    admin = Admin.create(settings);
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                bootstrap,
                "isolation.level",
                "read_committed",
                "allow.auto.create.topics",
                false,
                "fetch.max.wait.ms",
                10,
                "auto.offset.reset",
                "earliest"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    producer = sender();
  }

  public Producer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> all = new HashMap<>(settings);
    // A topic that was just made may refuse a first batch, and then for good if it takes the
    // second.
    all.put("max.in.flight.requests.per.connection", 1);
    all.putAll(more);
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public void create(String topic, int partitions) {
    create(topic, partitions, Map.of());
  }

  /** A topic that exists is given more partitions, if it has fewer. */
  public void create(String topic, int partitions, Map<String, String> config) {
    eventually()
        .ignoreExceptions()
        .until(
            () -> {
              Described found = find(topic);
              if (found == null) {
                answer(
                    admin
                        .createTopics(
                            List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
                        .all());
              } else if (found.partitions < partitions) {
                answer(
                    admin
                        .createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                        .all());
              }
              return found != null && found.partitions >= partitions;
            });
  }

  /** Deletes a topic and makes it again, unless a client is quicker. */
  public void recreate(String topic, int partitions) {
    Described old = requireNonNull(find(topic));
    deleteTopic(topic);
    eventually().until(() -> find(topic), now -> now == null || !now.id.equals(old.id));
    create(topic, partitions);
    // It would go on with the sequence numbers that it had in the old one.
    producer.close();
    producer = sender();
  }

  public @Nullable Described find(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try {
      TopicDescription found =
          requireNonNull(answer(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic));
      Map<String, String> config = new HashMap<>();
      requireNonNull(answer(admin.describeConfigs(List.of(resource)).all()).get(resource))
          .entries()
          .forEach(entry -> config.put(entry.name(), entry.value()));
      return new Described(found.topicId().toString(), found.partitions().size(), config);
    } catch (UnknownTopicOrPartitionException missing) {
      return null;
    }
  }

  public void deleteTopic(String topic) {
    answer(admin.deleteTopics(List.of(topic)).all());
  }

  public void purge(TopicPartition partition, long before) {
    answer(admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(before))).all());
  }

  private Producer<byte[], byte[]> sender() {
    return producer(Map.of("max.request.size", 20_000_000, "metadata.max.age.ms", 500));
  }

  /** Single quotes in the value stand for double ones. */
  public static ProducerRecord<byte[], byte[]> record(
      String topic,
      int partition,
      @Nullable Long timestamp,
      @Nullable String key,
      @Nullable String value) {
    return new ProducerRecord<>(
        topic, partition, timestamp, bytes(key), value == null ? null : bytes(json(value)));
  }

  public void send(String topic, int partition, String key, String value) {
    send(List.of(record(topic, partition, null, key, value)));
  }

  public void send(List<ProducerRecord<byte[], byte[]>> records) {
    var sent = records.stream().map(producer::send).toList();
    producer.flush();
    sent.forEach(TestTopics::answer);
  }

  /** Everything that is committed, partition by partition. */
  public synchronized List<ConsumerRecord<byte[], byte[]>> read(String topic) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    int count = requireNonNull(find(topic), topic).partitions;
    for (int number = 0; number < count; number++) {
      TopicPartition partition = new TopicPartition(topic, number);
      long end =
          answer(
                  admin
                      .listOffsets(
                          Map.of(partition, OffsetSpec.latest()),
                          new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                      .partitionResult(partition))
              .offset();
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      eventually()
          .pollInterval(Duration.ofMillis(1))
          .until(
              () -> {
                if (consumer.position(partition) < end) {
                  consumer.poll(Duration.ofMillis(20)).forEach(records::add);
                }
                return consumer.position(partition) >= end;
              });
      consumer.unsubscribe();
    }
    return records;
  }

  /** Waits for this many records, as a commit reaches its partitions one by one. */
  public List<ConsumerRecord<byte[], byte[]>> read(String topic, int count) {
    return eventually().until(() -> read(topic), records -> records.size() == count);
  }

  /** The values, with single quotes for double ones. */
  public List<String> values(String topic, int count) {
    return read(topic, count).stream()
        .map(
            record ->
                record.value() == null
                    ? null
                    : new String(record.value(), UTF_8).replace('"', '\''))
        .toList();
  }

  public static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofSeconds(60));
  }

  public static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  public static byte @Nullable [] bytes(@Nullable String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  public static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  public static @Nullable String header(ConsumerRecord<?, ?> record, String name) {
    return text(record.headers().lastHeader(name).value());
  }

  @Override
  public void close() {
    producer.close();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    admin.close();
  }

  private static <T> T answer(Future<T> request) {
    try {
      return request.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException own ? own : new KafkaException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
