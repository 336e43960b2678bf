package io.refinery.profiles.read;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.ProfileChange;
import io.refinery.contracts.stored.ProfilePiece;
import io.refinery.contracts.stored.ProfileProgress;
import io.refinery.profiles.config.ProfileSettings;
import io.refinery.service.cluster.Cluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Writes changes in one transaction with the offsets of the records that they count. */
public final class ChangeWriter implements AutoCloseable {
  private static final AvroCodec<ProfileChange> CODEC = new AvroCodec<>(ProfileChange.class);

  private final KafkaProducer<String, byte[]> producer;
  private final String topic;
  private final Counter records;
  private final Counter bytes;

  public ChangeWriter(
      Cluster cluster, ProfileSettings settings, String instance, MeterRegistry meters) {
    topic = settings.changesTopic();
    records =
        Counter.builder("refinery.profile.records")
            .description("Records profiled by this instance")
            .register(meters);
    bytes =
        Counter.builder("refinery.profile.changes")
            .baseUnit("bytes")
            .description("What this instance sent to the stores")
            .register(meters);
    producer =
        cluster.producer(
            Map.of(
                "transactional.id",
                settings.readersGroup() + "-" + instance,
                "transaction.timeout.ms",
                20_000,
                "compression.type",
                "lz4",
                "batch.size",
                128 << 10));
  }

  /** Also ends the transaction of a predecessor that was killed. */
  void begin() {
    producer.initTransactions();
  }

  void commit(
      List<PendingStatistics.Change> changes,
      Map<TopicPartition, OffsetAndMetadata> offsets,
      ConsumerGroupMetadata group) {
    Map<String, Map<String, Long>> progress = new HashMap<>();
    offsets.forEach(
        (partition, offset) ->
            progress
                .computeIfAbsent(offset.metadata(), id -> new HashMap<>())
                .put(String.valueOf(partition.partition()), offset.offset()));
    producer.beginTransaction();
    changes.forEach(change -> send(change.topicId(), change.content()));
    progress.forEach((topicId, reached) -> send(topicId, new ProfileProgress(reached)));
    producer.sendOffsetsToTransaction(offsets, group);
    producer.commitTransaction();
    for (PendingStatistics.Change change : changes) {
      if (change.content() instanceof ProfilePiece piece) {
        records.increment((double) piece.getRows() + piece.getUnreadable() + piece.getTombstones());
        bytes.increment((double) piece.getStatistics().getSize());
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a failed send fails the commit
  private void send(String topicId, SpecificRecord content) {
    producer.send(new ProducerRecord<>(topic, topicId, CODEC.encode(new ProfileChange(content))));
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
