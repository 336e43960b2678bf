package io.refinery.stream.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Topics;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredFloor;
import io.refinery.contracts.stored.stream.StoredLoss;
import io.refinery.contracts.stored.stream.StoredSetup;
import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.Topic;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * What instances agree on about each flow, outside its transactions: a setup under the name of its
 * application, and each instance's oldest version under {@code application/instance}.
 */
final class FlowSetups {
  private static final TopicPartition TOPIC =
      new TopicPartition(Topics.PREFIX + "stream-setups", 0);
  private static final AvroCodec<StoredSetup> SETUPS = new AvroCodec<>(StoredSetup.class);
  private static final AvroCodec<StoredFloor> FLOORS = new AvroCodec<>(StoredFloor.class);
  private static final StoredSetup NONE =
      StoredSetup.newBuilder().setKeySpread(0).setStarts(Map.of()).build();
  private static final Duration RECENT = Duration.ofSeconds(2);

  private final KafkaAccess kafka;
  private final Cluster cluster;
  private final TopicReader reader;
  private final Map<String, StoredSetup> setups = new HashMap<>();
  private final Map<String, Map<String, Integer>> floors = new HashMap<>();
  private String topicId = "";
  private long readUpTo;
  private Instant readAt = Instant.MIN;

  FlowSetups(KafkaAccess kafka, Cluster cluster, TopicReader reader) {
    this.kafka = kafka;
    this.cluster = cluster;
    this.reader = reader;
  }

  synchronized StoredSetup read(FlowTopics flow) {
    catchUp();
    return setups.getOrDefault(flow.application(), NONE);
  }

  /** The setup as it was a moment ago, which spares every flow a look of its own. */
  synchronized StoredSetup recent(FlowTopics flow) {
    return Instant.now().isAfter(readAt.plus(RECENT))
        ? read(flow)
        : setups.getOrDefault(flow.application(), NONE);
  }

  /** Gives the setup that stands afterwards, in which another instance may have come first. */
  StoredSetup update(FlowTopics flow, UnaryOperator<StoredSetup> change) {
    StoredSetup standing = read(flow);
    StoredSetup wanted = merge(standing, change.apply(standing));
    // Compaction keeps only the last record, so that one has to hold what all have agreed on.
    while (!wanted.equals(standing)) {
      write(flow.application(), SETUPS.encode(wanted));
      standing = wanted;
      wanted = read(flow);
    }
    return standing;
  }

  /** By instance, the oldest version under which it may still start a record. */
  synchronized Map<String, Integer> floors(FlowTopics flow) {
    catchUp();
    return Map.copyOf(floors.getOrDefault(flow.application(), Map.of()));
  }

  void raiseFloor(FlowTopics flow, String instance, int version) {
    if (floors(flow).getOrDefault(instance, 1) < version) {
      write(flow.application() + "/" + instance, FLOORS.encode(new StoredFloor(version)));
    }
  }

  void remove(FlowTopics flow) {
    floors(flow).keySet().forEach(instance -> write(flow.application() + "/" + instance, null));
    if (!read(flow).equals(NONE)) {
      write(flow.application(), null);
    }
  }

  /** What is settled once stays as the first instance to write it had it. */
  private static StoredSetup merge(StoredSetup first, StoredSetup next) {
    Map<String, StoredStart> starts = new HashMap<>(first.getStarts());
    next.getStarts().forEach((topic, start) -> starts.merge(topic, start, FlowSetups::merge));
    Map<String, String> ownTopics = new HashMap<>(next.getOwnTopics());
    ownTopics.putAll(first.getOwnTopics());
    Map<String, StoredLoss> losses = new HashMap<>(first.getLosses());
    next.getLosses().forEach((id, loss) -> losses.merge(id, loss, FlowSetups::furthest));
    return new StoredSetup(
        (first.getKeySpread() == 0 ? next : first).getKeySpread(),
        starts,
        ownTopics,
        losses,
        (first.getEarlyTargets() == null ? next : first).getEarlyTargets());
  }

  private static StoredStart merge(StoredStart first, StoredStart next) {
    String id = next.getTopicId();
    return id == null || (id.equals(first.getTopicId()) && !SetupMigration.isDue(first))
        ? first
        : next;
  }

  private static StoredLoss furthest(StoredLoss one, StoredLoss other) {
    List<Long> ends = SourceEnds.furthest(one.getEnds(), other.getEnds());
    return new StoredLoss(one.getStarts(), ends, one.getSources());
  }

  private void catchUp() {
    Topic topic =
        cluster.findOrCreate(
            TOPIC.topic(),
            1,
            Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
    if (!topic.id().equals(topicId)) {
      topicId = topic.id();
      readUpTo = 0;
    }
    long end = requireNonNull(cluster.offsets(List.of(TOPIC), OffsetSpec.latest()).get(TOPIC));
    if (end > readUpTo) {
      reader.read(TOPIC, readUpTo, end, this::take);
      readUpTo = end;
    }
    readAt = Instant.now();
  }

  private boolean take(ConsumerRecord<byte[], byte[]> record) {
    String[] key = new String(record.key(), UTF_8).split("/", 2);
    if (record.value() == null) {
      (key.length == 1 ? setups : floors).remove(key[0]);
    } else if (key.length == 1) {
      setups.merge(key[0], SETUPS.decode(record.value()), FlowSetups::merge);
    } else {
      floors
          .computeIfAbsent(key[0], application -> new HashMap<>())
          .put(key[1], FLOORS.decode(record.value()).getVersion());
    }
    return true;
  }

  private void write(String key, byte @Nullable [] value) {
    Map<String, Object> settings = new HashMap<>(kafka.clientSettings());
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 5_000);
    Producer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    try {
      Cluster.answer(
          producer.send(new ProducerRecord<>(TOPIC.topic(), 0, key.getBytes(UTF_8), value)));
    } finally {
      producer.close(Duration.ZERO);
    }
  }
}
