package io.refinery.service.cluster;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Control's way to Kafka. No call waits long: a broker that is away is an {@link Outage}. */
public final class Cluster implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MILLIS = (int) PATIENCE.toMillis();

  private final KafkaAccess access;
  private final Admin admin;
  private final Replication replication;

  public Cluster(KafkaAccess access) {
    this.access = access;
    replication = new Replication(access);
    admin = Admin.create(settings(Map.of("default.api.timeout.ms", MILLIS)));
  }

  /** A reader of committed records, from the start unless it seeks. */
  public KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> more) {
    Map<String, Object> settings =
        settings(
            Map.of(
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "enable.auto.commit",
                false,
                "allow.auto.create.topics",
                false,
                "default.api.timeout.ms",
                MILLIS));
    settings.putAll(more);
    settings.putAll(access.sessionTimeouts(""));
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  public KafkaProducer<String, byte[]> producer(Map<String, Object> more) {
    Map<String, Object> settings =
        settings(
            Map.of(
                "acks",
                "all",
                "linger.ms",
                0,
                "buffer.memory",
                8L << 20,
                "max.block.ms",
                2 * MILLIS,
                "delivery.timeout.ms",
                2 * MILLIS,
                // A transaction that follows another closely is told to retry.
                "retry.backoff.ms",
                10));
    // A topic that was just made may refuse a first batch, and then for good if it takes the
    // second.
    settings.put("max.in.flight.requests.per.connection", 1);
    settings.putAll(more);
    settings.putAll(access.transactionTimeout(""));
    return new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
  }

  private Map<String, Object> settings(Map<String, Object> own) {
    Map<String, Object> settings = new HashMap<>(access.clientSettings());
    settings.put("request.timeout.ms", MILLIS);
    settings.put("enable.metrics.push", false);
    settings.putAll(own);
    return settings;
  }

  /** Creates a topic of one partition, and says whether it was missing. */
  public boolean create(String topic, Map<String, String> settings) {
    return create(topic, 1, settings);
  }

  public boolean create(String topic, int partitions, Map<String, String> settings) {

    try {
      replication.create(topic, partitions, settings, new TopicPolicy(admin, this::await)::create);
      return true;
    } catch (TopicExistsException e) {
      return false;
    }
  }

  /** A setting of a topic that exists. */
  public String setting(String topic, String name) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return requireNonNull(await(admin.describeConfigs(List.of(resource)).all()).get(resource))
        .get(name)
        .value();
  }

  public void configure(String topic, String setting, String value) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    AlterConfigOp set =
        new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET);
    await(admin.incrementalAlterConfigs(Map.of(resource, List.of(set))).all());
  }

  /**
   * A topic's partitions, each with a name that no partition of a later topic of that name has.
   * There are none if the topic is missing.
   */
  public Map<TopicPartition, String> partitions(String topic) {
    Map<TopicPartition, String> names = new LinkedHashMap<>();
    for (TopicDescription found : describe(List.of(topic))) {
      for (int number = 0; number < found.partitions().size(); number++) {
        names.put(new TopicPartition(topic, number), found.topicId() + ":" + number);
      }
    }
    return names;
  }

  public Set<String> topicNames() {
    return await(admin.listTopics().names());
  }

  /** Those of the topics that exist. */
  public List<TopicDescription> describe(Collection<String> topics) {
    return describe(topics, false);
  }

  /** The same, without those that ACLs hide, so that one of them does not hold up the rest. */
  public List<TopicDescription> describeAllowed(Collection<String> topics) {
    return describe(topics, true);
  }

  private List<TopicDescription> describe(Collection<String> topics, boolean skipsForbidden) {
    List<TopicDescription> found = new ArrayList<>();
    for (Future<TopicDescription> topic : admin.describeTopics(topics).topicNameValues().values()) {
      try {
        TopicDescription described = await(topic);
        TopicIds.of(described);
        found.add(described);
      } catch (TopicAuthorizationException forbidden) {
        if (!skipsForbidden) {
          throw forbidden;
        }
      } catch (Outage outage) {
        if (!(outage.getCause() instanceof UnknownTopicOrPartitionException)) {
          throw outage;
        }
      }
    }
    return found;
  }

  /** Removes the records that a group has read, from topics that are for it alone. */
  public void purgeReadBy(String group) {
    Map<TopicPartition, RecordsToDelete> read = new HashMap<>();
    await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, next) -> read.put(partition, RecordsToDelete.beforeOffset(next.offset())));
    await(admin.deleteRecords(read).all());
  }

  public Map<TopicPartition, Long> ends(
      Collection<TopicPartition> partitions, IsolationLevel level) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    partitions.forEach(partition -> latest.put(partition, OffsetSpec.latest()));
    Map<TopicPartition, ListOffsetsResultInfo> found =
        await(admin.listOffsets(latest, new ListOffsetsOptions(level)).all());
    Map<TopicPartition, Long> ends = new HashMap<>();
    found.forEach((partition, end) -> ends.put(partition, end.offset()));
    return ends;
  }

  /** The result of a client's call. What retrying cannot mend is thrown as it is. */
  public <T> T await(Future<T> result) {
    try {
      return result.get(3 * PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof KafkaException refused
          && !(refused instanceof RetriableException)) {
        throw refused;
      }
      throw outage(e.getCause());
    } catch (TimeoutException e) {
      throw outage(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw outage(e);
    }
  }

  public Outage outage(@Nullable Throwable cause) {
    Object address = access.clientSettings().get("bootstrap.servers");
    return new Outage(
        "Kafka at " + address + " does not answer; flows wait, and go on when it is back", cause);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
