package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Topics;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.stream.StoredSetup;
import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.service.cluster.AvroCodec;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.stream.task.History;
import io.refinery.service.stream.topic.FlowTopics;
import io.refinery.service.stream.topic.StreamAdmin;
import io.refinery.service.stream.topic.Topic;
import io.refinery.service.stream.topic.TopicReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Creates and removes flows' own topics, and remembers in Kafka where each flow began. */
final class Layouts {
  private static final String SETUPS = Topics.PREFIX + "stream-setups";
  private static final AvroCodec<StoredSetup> CODEC = new AvroCodec<>(StoredSetup.class);

  private final KafkaAccess kafka;
  private final StreamAdmin cluster;
  private final TopicReader reader;

  Layouts(KafkaAccess kafka, StreamAdmin cluster, TopicReader reader) {
    this.kafka = kafka;
    this.cluster = cluster;
    this.reader = reader;
  }

  /** All that a missing topic will hold comes after the flow's start, so even latest reads it. */
  void noteMissing(FlowTopics topics, FlowVersion version) {
    if (version.flow().source().start() instanceof Start.Latest) {
      StoredSetup setup = read(topics);
      Map<String, StoredStart> starts = new HashMap<>(setup.getStarts());
      if (starts.putIfAbsent(version.sourceTopic(), new StoredStart(null, List.of())) == null) {
        write(topics, new StoredSetup(setup.getKeySpread(), starts));
      }
    }
  }

  Layout prepare(FlowTopics topics, Start start, Topic source) {
    StoredSetup setup = read(topics);
    int keySpread = setup.getKeySpread() == 0 ? source.partitions() : setup.getKeySpread();
    Map<String, StoredStart> starts = new HashMap<>(setup.getStarts());
    StoredStart begun = starts.get(source.name());
    if (begun == null || !source.id().equals(begun.getTopicId())) {
      boolean isNewToTheFlow = begun != null && start instanceof Start.Latest;
      begun = new StoredStart(source.id(), isNewToTheFlow ? List.of() : offsets(source, start));
      starts.put(source.name(), begun);
      write(topics, new StoredSetup(keySpread, starts));
    }
    // Kafka Streams wants a changelog partition for each task, and no task may go while it has
    // state.
    int tasks = Math.max(keySpread, source.partitions());
    Map<String, Topic> own = new HashMap<>();
    for (String name : topics.internal()) {
      Topic topic = cluster.growOrCreate(name, tasks, topics.settingsOf(name));
      tasks = topic.partitions();
      own.put(name, topic);
    }
    return new Layout(
        source,
        requireNonNull(own.get(topics.shuffle())),
        requireNonNull(own.get(topics.ledger())),
        keySpread,
        List.copyOf(begun.getOffsets()));
  }

  History history(Layout layout, StoredReprocessing asked) {
    OffsetSpec from =
        asked.getSince() == 0 ? OffsetSpec.earliest() : OffsetSpec.forTimestamp(asked.getSince());
    Map<Integer, Long> offsets = new HashMap<>();
    cluster
        .offsets(layout.source().allPartitions(), from)
        .forEach((each, offset) -> offsets.put(each.partition(), offset));
    offsets.values().removeIf(offset -> offset < 0);
    return new History(asked.getVersion(), offsets, layout.starts());
  }

  void remove(FlowTopics topics) {
    topics.internal().forEach(cluster::deleteTopic);
    if (!read(topics).getStarts().isEmpty()) {
      write(topics, null);
    }
  }

  private List<Long> offsets(Topic source, Start start) {
    if (start instanceof Start.Earliest) {
      return List.of();
    }
    List<TopicPartition> partitions = source.allPartitions();
    Map<TopicPartition, Long> offsets = cluster.offsets(partitions, OffsetSpec.latest());
    if (start instanceof Start.At at) {
      OffsetSpec time = OffsetSpec.forTimestamp(Math.max(0, at.time().toEpochMilli()));
      Map<TopicPartition, Long> found = cluster.offsets(partitions, time);
      found.values().removeIf(offset -> offset < 0);
      offsets.putAll(found);
    }
    return partitions.stream().map(offsets::get).toList();
  }

  private StoredSetup read(FlowTopics topics) {
    cluster.findOrCreate(
        SETUPS, 1, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
    TopicPartition partition = new TopicPartition(SETUPS, 0);
    long end =
        requireNonNull(cluster.offsets(List.of(partition), OffsetSpec.latest()).get(partition));
    byte[] key = topics.application().getBytes(UTF_8);
    AtomicReference<byte @Nullable []> last = new AtomicReference<>();
    reader.read(
        partition,
        0,
        end,
        record -> {
          if (Arrays.equals(key, record.key())) {
            last.set(record.value());
          }
          return true;
        });
    byte[] stored = last.get();
    return stored == null ? new StoredSetup(0, Map.of()) : CODEC.decode(stored);
  }

  private void write(FlowTopics topics, @Nullable StoredSetup setup) {
    Map<String, Object> settings = new HashMap<>(kafka.clientSettings());
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 5_000);
    byte[] key = topics.application().getBytes(UTF_8);
    byte[] value = setup == null ? null : CODEC.encode(setup);
    Producer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    try {
      StreamAdmin.answer(producer.send(new ProducerRecord<>(SETUPS, 0, key, value)));
    } finally {
      producer.close(Duration.ZERO);
    }
  }
}
