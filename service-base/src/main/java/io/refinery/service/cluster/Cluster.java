package io.refinery.service.cluster;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * The services' way to Kafka. Each call may be repeated, and throws a {@link TimeoutException}
 * within seconds if the broker is away.
 */
public final class Cluster implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofSeconds(5);

  private final KafkaAccess access;
  private final Admin admin;
  private final Replication replication;
  private final int millis;

  public Cluster(KafkaAccess access) {
    this(access, PATIENCE);
  }

  private Cluster(KafkaAccess access, Duration patience) {
    this.access = access;
    millis = (int) patience.toMillis();
    replication = new Replication(access);
    // Once a login is refused, this client fails every call until its next look at the metadata.
    admin =
        Admin.create(
            settings(Map.of("default.api.timeout.ms", millis, "metadata.max.age.ms", 5_000)));
  }

  /** For a command, which does not try again. A first login may take seconds to get credentials. */
  public static Cluster forOneTry(KafkaAccess access) {
    boolean logsIn = access.clientSettings().containsKey("sasl.mechanism");
    return new Cluster(access, logsIn ? Duration.ofSeconds(30) : PATIENCE);
  }

  Duration patience() {
    return Duration.ofMillis(millis);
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
                millis));
    settings.putAll(more);
    settings.putAll(access.sessionTimeouts(""));
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  public KafkaProducer<String, byte[]> producer(Map<String, Object> more) {
    return producer(more, new StringSerializer());
  }

  public <K> KafkaProducer<K, byte[]> producer(Map<String, Object> more, Serializer<K> keys) {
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
                2 * millis,
                "delivery.timeout.ms",
                2 * millis,
                // A transaction that follows another closely is told to retry.
                "retry.backoff.ms",
                10));
    // A topic that was just made may refuse a first batch, and then for good if it takes the
    // second.
    settings.put("max.in.flight.requests.per.connection", 1);
    settings.putAll(more);
    settings.putAll(access.transactionTimeout(""));
    return new KafkaProducer<>(settings, keys, new ByteArraySerializer());
  }

  private Map<String, Object> settings(Map<String, Object> own) {
    Map<String, Object> settings = new HashMap<>(access.clientSettings());
    settings.put("request.timeout.ms", millis);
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
      } catch (UnknownTopicOrPartitionException missing) {
        // It is left out.
      }
    }
    return found;
  }

  /** Removes the records that a group has read, from topics that are for it alone. */
  public void purgeReadBy(String group) {
    Map<TopicPartition, Long> read = new HashMap<>();
    committed(group).forEach((partition, next) -> read.put(partition, next.offset()));
    purge(read);
  }

  public Map<TopicPartition, Long> ends(
      Collection<TopicPartition> partitions, IsolationLevel level) {
    return offsets(partitions, OffsetSpec.latest(), level);
  }

  /** Offsets as a reader of committed records sees them. A time past the last record gives -1. */
  public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec spec) {
    return offsets(partitions, spec, IsolationLevel.READ_COMMITTED);
  }

  private Map<TopicPartition, Long> offsets(
      Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel level) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, spec));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(admin.listOffsets(request, new ListOffsetsOptions(level)).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }

  public @Nullable Topic find(String name) {
    return findAll(List.of(name)).get(name);
  }

  /** Those of the topics that exist, by name. */
  public Map<String, Topic> findAll(Collection<String> names) {
    Map<String, Topic> found = new HashMap<>();
    var described = admin.describeTopics(names).topicNameValues();
    var configs =
        admin
            .describeConfigs(
                names.stream()
                    .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                    .toList())
            .values();
    configs.forEach(
        (resource, config) -> {
          try {
            TopicDescription topic = await(requireNonNull(described.get(resource.name())));
            Map<String, String> settings = Topic.inheritable(await(config));
            found.put(
                topic.name(),
                new Topic(topic.name(), TopicIds.of(topic), topic.partitions().size(), settings));
          } catch (UnknownTopicOrPartitionException missing) {
            // It is left out.
          }
        });
    return found;
  }

  /** The topic as it is, or else as it has just been created. */
  public Topic findOrCreate(String name, int partitions, Map<String, String> settings) {
    Topic topic = find(name);
    if (topic != null) {
      return topic;
    }
    create(name, partitions, settings);
    return awaitTopic(name, 1);
  }

  /** Like {@link #findOrCreate}, but a topic with too few partitions is given more. */
  public Topic growOrCreate(String name, int partitions, Map<String, String> settings) {
    Topic topic = findOrCreate(name, partitions, settings);
    if (topic.partitions() >= partitions) {
      return topic;
    }
    tolerate(
        admin.createPartitions(Map.of(name, NewPartitions.increaseTo(partitions))).all(),
        InvalidPartitionsException.class);
    return awaitTopic(name, partitions);
  }

  /** Brokers hear of a change a moment after the controller has confirmed it. */
  private Topic awaitTopic(String name, int partitions) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (Instant.now().isBefore(deadline)) {
      Topic topic = find(name);
      if (topic != null && topic.partitions() >= partitions) {
        return topic;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
    throw new KafkaException("the topic " + name + " is not ready yet");
  }

  public Map<TopicPartition, OffsetAndMetadata> committed(String group) {
    Map<TopicPartition, OffsetAndMetadata> committed =
        new HashMap<>(await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()));
    committed.values().removeIf(Objects::isNull);
    return committed;
  }

  /** The ids of those of the topics that exist, by name. */
  public Map<String, String> ids(Collection<String> names) {
    Map<String, String> ids = new HashMap<>();
    describe(names).forEach(topic -> ids.put(topic.name(), topic.topicId().toString()));
    return ids;
  }

  /** Whether each topic's name still leads to that very topic. */
  public boolean stillHas(List<Topic> topics) {
    Map<String, String> ids = ids(topics.stream().map(Topic::name).toList());
    return topics.stream().allMatch(topic -> topic.id().equals(ids.get(topic.name())));
  }

  /** The hosts of a group's static members, by their names. */
  public Map<String, String> members(String group) {
    Map<String, String> hosts = new TreeMap<>();
    try {
      requireNonNull(await(admin.describeConsumerGroups(List.of(group)).all()).get(group))
          .members()
          .forEach(
              member ->
                  member
                      .groupInstanceId()
                      .ifPresent(name -> hosts.put(name, member.host().replace("/", ""))));
    } catch (GroupIdNotFoundException none) {
      // No instance has joined it yet.
    }
    return hosts;
  }

  public void removeMember(String group, String instanceId) {
    MemberToRemove member = new MemberToRemove(instanceId);
    tolerate(
        admin
            .removeMembersFromConsumerGroup(
                group, new RemoveMembersFromConsumerGroupOptions(List.of(member)))
            .memberResult(member),
        UnknownMemberIdException.class,
        GroupIdNotFoundException.class);
  }

  /** Aborts whatever transaction an earlier producer with this id left open. */
  public void fence(String transactionalId) {
    await(admin.fenceProducers(List.of(transactionalId)).all());
  }

  public void purge(Map<TopicPartition, Long> before) {
    Map<TopicPartition, RecordsToDelete> request = new HashMap<>();
    before.forEach(
        (partition, offset) -> request.put(partition, RecordsToDelete.beforeOffset(offset)));
    await(admin.deleteRecords(request).all());
  }

  public void deleteTopic(String name) {
    tolerate(admin.deleteTopics(List.of(name)).all(), UnknownTopicOrPartitionException.class);
  }

  public void deleteGroup(String group) {
    tolerate(admin.deleteConsumerGroups(List.of(group)).all(), GroupIdNotFoundException.class);
  }

  private void tolerate(Future<?> request, Class<?>... alreadyDone) {
    try {
      await(request);
    } catch (KafkaException e) {
      if (Arrays.stream(alreadyDone).noneMatch(kind -> kind.isInstance(e))) {
        throw e;
      }
    }
  }

  /** Like {@link #answer}, but a timeout or a refused login is put in users' words. */
  public <T> T await(Future<T> request) {
    try {
      return answer(request);
    } catch (TimeoutException silence) {
      throw timeout(silence);
    } catch (SaslAuthenticationException refusal) {
      throw new SaslAuthenticationException(
          "Kafka refuses the login (%s), and flows wait; refinery doctor says why"
              .formatted(refusal.getMessage()),
          refusal);
    }
  }

  /** Waits for a client's answer, and throws the client's own exception. */
  public static <T> T answer(Future<T> request) {
    try {
      return request.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  public TimeoutException timeout(@Nullable Throwable cause) {
    Object address = access.clientSettings().get("bootstrap.servers");
    return new TimeoutException(
        "Kafka at " + address + " does not answer; flows wait, and go on when it is back", cause);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
