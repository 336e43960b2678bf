package io.refinery.stream.kafka.topic;

import static java.util.Objects.requireNonNull;

import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.Replication;
import io.refinery.service.cluster.TopicIds;
import io.refinery.service.cluster.TopicPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * What streams ask of the cluster. Each call waits for its answer, may be repeated, and throws a
 * {@link KafkaException} within seconds if the broker is away.
 */
public final class StreamAdmin implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Admin admin;
  private final Replication replication;

  public StreamAdmin(KafkaAccess kafka) {
    Map<String, Object> settings = new HashMap<>(kafka.clientSettings());
    settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
    settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
    admin = Admin.create(settings);
    replication = new Replication(kafka);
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
            TopicDescription topic = answer(requireNonNull(described.get(resource.name())));
            Map<String, String> settings = Topic.inheritable(answer(config));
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
    try {
      replication.create(
          name, partitions, settings, new TopicPolicy(admin, StreamAdmin::answer)::create);
    } catch (TopicExistsException e) {
      // Another instance was quicker.
    }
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
      Utils.sleep(10);
    }
    throw new KafkaException("the topic " + name + " is not ready yet");
  }

  /** Offsets as a reader of committed records sees them. A time past the last record gives -1. */
  public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, spec));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    answer(admin.listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }

  public Set<String> topicNames() {
    return answer(admin.listTopics().names());
  }

  public Map<TopicPartition, OffsetAndMetadata> committed(String group) {
    Map<TopicPartition, OffsetAndMetadata> committed =
        new HashMap<>(
            answer(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()));
    committed.values().removeIf(Objects::isNull);
    return committed;
  }

  /** The ids of those of the topics that exist, by name. */
  public Map<String, String> ids(Collection<String> names) {
    Map<String, String> ids = new HashMap<>();
    admin
        .describeTopics(names)
        .topicNameValues()
        .forEach(
            (name, topic) -> {
              try {
                ids.put(name, TopicIds.of(answer(topic)));
              } catch (UnknownTopicOrPartitionException missing) {
                // It has no id.
              }
            });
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
      requireNonNull(answer(admin.describeConsumerGroups(List.of(group)).all()).get(group))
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
    answer(admin.fenceProducers(List.of(transactionalId)).all());
  }

  public void purge(Map<TopicPartition, Long> before) {
    Map<TopicPartition, RecordsToDelete> request = new HashMap<>();
    before.forEach(
        (partition, offset) -> request.put(partition, RecordsToDelete.beforeOffset(offset)));
    answer(admin.deleteRecords(request).all());
  }

  public void deleteTopic(String name) {
    tolerate(admin.deleteTopics(List.of(name)).all(), UnknownTopicOrPartitionException.class);
  }

  public void deleteGroup(String group) {
    tolerate(admin.deleteConsumerGroups(List.of(group)).all(), GroupIdNotFoundException.class);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private static void tolerate(Future<?> request, Class<?>... alreadyDone) {
    try {
      answer(request);
    } catch (KafkaException e) {
      if (Arrays.stream(alreadyDone).noneMatch(kind -> kind.isInstance(e))) {
        throw e;
      }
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
}
