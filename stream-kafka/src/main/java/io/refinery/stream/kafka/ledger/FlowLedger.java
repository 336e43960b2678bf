package io.refinery.stream.kafka.ledger;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Topics;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.contracts.stored.stream.StoredReceipt;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettled;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.Topic;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.ledger.LedgerFormat;
import io.refinery.stream.ledger.RejectLines;
import io.refinery.stream.record.RecordLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A flow's ledger from outside its tasks: what they have committed, and a way to give them orders.
 * It serves one request, on one thread.
 */
public final class FlowLedger implements AutoCloseable {
  private static final AvroCodec<StoredCommand> COMMANDS = new AvroCodec<>(StoredCommand.class);

  private final KafkaAccess kafka;
  private final Cluster cluster;
  private final FlowTopics topics;
  private final RejectLines lines;
  private final TopicReader reader;
  private final Map<TopicPartition, Long> receiptsFrom = new HashMap<>();
  private @Nullable Producer<byte[], byte[]> producer;
  private @Nullable RecordLimits limits;

  public FlowLedger(KafkaAccess kafka, Cluster cluster, FlowTopics topics, RejectLines lines) {
    this.kafka = kafka;
    this.cluster = cluster;
    this.topics = topics;
    this.lines = lines;
    reader = new TopicReader(cluster);
  }

  public static Producer<byte[], byte[]> commandProducer(KafkaAccess kafka) {
    Map<String, Object> settings = new HashMap<>(kafka.clientSettings());
    settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 5_000);
    settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topics.INTERNAL_RECORD_BYTES);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public RejectLines lines() {
    return lines;
  }

  /** The largest record that the ledger can hold for a reject. */
  public int recordBytes() {
    if (limits == null) {
      Topic ledger = cluster.find(topics.ledger());
      limits = ledger == null ? RecordLimits.FULL : new RecordLimits((int) ledger.maxBytes());
    }
    return limits.record();
  }

  /** This moment. */
  public LedgerMark mark() {
    Topic ledger = cluster.find(topics.ledger());
    return ledger == null
        ? LedgerMark.EMPTY
        : new LedgerMark(ledger.id(), List.copyOf(ends().values()));
  }

  /** Hands over each open reject, partition by partition, for as long as more are wanted. */
  public void openRejects(Predicate<StoredReject> wantsMore) {
    openRejects(mark(), wantsMore);
  }

  /** The same, but only those that have stood as they are since a moment. */
  public void openRejects(LedgerMark asOf, Predicate<StoredReject> wantsMore) {
    String id = mark().topicId();
    for (Map.Entry<TopicPartition, Long> end : ends().entrySet()) {
      long then = Math.min(end.getValue(), asOf.endOf(id, end.getKey().partition()));
      Map<Long, Long> changedAt = changes(end.getKey(), end.getValue());
      boolean more =
          read(
              Map.entry(end.getKey(), then),
              entry ->
                  !LedgerFormat.isReject(entry.key())
                      || entry.value() == null
                      || changedAt.getOrDefault(LedgerFormat.rowOf(entry.key()), 0L)
                          > entry.offset()
                      || wantsMore.test(LedgerFormat.REJECTS.decode(entry.value())));
      if (!more) {
        return;
      }
    }
  }

  /** Hands over each reject that was discarded, or corrected and settled. */
  public void settledRejects(Predicate<StoredSettled> wantsMore) {
    for (Map.Entry<TopicPartition, Long> end : ends().entrySet()) {
      if (!read(
          end,
          entry ->
              !LedgerFormat.isSettled(entry.key())
                  || wantsMore.test(LedgerFormat.SETTLED.decode(entry.value())))) {
        return;
      }
    }
  }

  /** Gives a task an order, whose receipt will come by {@link #receipts}. */
  public void order(int partition, StoredSettlement settlement) {
    if (producer == null) {
      receiptsFrom.putAll(ends());
      producer = commandProducer(kafka);
    }
    byte[] command = COMMANDS.encode(new StoredCommand(settlement));
    Cluster.answer(
        producer.send(new ProducerRecord<>(topics.commands(), partition, null, command)));
  }

  /** The receipts that were committed since the last call, for anyone's orders. */
  public List<StoredReceipt> receipts() {
    List<StoredReceipt> found = new ArrayList<>();
    cluster
        .offsets(receiptsFrom.keySet(), OffsetSpec.latest())
        .forEach(
            (partition, end) ->
                reader.read(
                    partition,
                    requireNonNull(receiptsFrom.put(partition, end)),
                    end,
                    entry ->
                        !LedgerFormat.isReceipt(entry.key())
                            || found.add(LedgerFormat.RECEIPTS.decode(entry.value()))));
    return found;
  }

  @Override
  public void close() {
    reader.close();
    if (producer != null) {
      producer.close(Duration.ZERO);
    }
  }

  /**
   * Where each reject that may have an earlier entry was last changed. New rejects come in the
   * order of their rows, so those that never changed take no memory.
   */
  private Map<Long, Long> changes(TopicPartition partition, long end) {
    Map<Long, Long> changedAt = new HashMap<>();
    long[] newest = {0};
    reader.read(
        partition,
        0,
        end,
        entry -> {
          if (LedgerFormat.isReject(entry.key())) {
            long row = LedgerFormat.rowOf(entry.key());
            if (row <= newest[0]) {
              changedAt.put(row, entry.offset());
            }
            newest[0] = Math.max(newest[0], row);
          }
          return true;
        });
    return changedAt;
  }

  private boolean read(
      Map.Entry<TopicPartition, Long> end, Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
    boolean[] more = {true};
    reader.read(end.getKey(), 0, end.getValue(), entry -> more[0] = wantsMore.test(entry));
    return more[0];
  }

  private Map<TopicPartition, Long> ends() {
    Map<TopicPartition, Long> ends =
        new TreeMap<>(Comparator.comparingInt(TopicPartition::partition));
    Topic ledger = cluster.find(topics.ledger());
    if (ledger != null) {
      ends.putAll(cluster.offsets(ledger.allPartitions(), OffsetSpec.latest()));
    }
    return ends;
  }
}
