package io.refinery.service.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.contracts.stored.stream.StoredOutput;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredRefusal;
import io.refinery.engine.plan.Reject;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.Topic;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.format.TypedTarget;
import io.refinery.stream.kafka.ledger.FlowLedger;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import io.refinery.stream.record.Buffers;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.task.SinkTrace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a sink has refused into orders for its flow's tasks, which open the rejects. An order
 * may be given twice, and its task then passes it over.
 */
final class RefusalRelay implements AutoCloseable {
  private static final AvroCodec<StoredCommand> COMMANDS = new AvroCodec<>(StoredCommand.class);
  private static final int AT_A_TIME = 500;

  private final Cluster cluster;
  private final TopicReader reader;
  private final KafkaAccess kafka;
  private @Nullable Producer<byte[], byte[]> producer;

  /** A record's topic, partition and offset. */
  private record Place(TopicPartition partition, long offset) {
    /** A window's row has its step's id for a topic, and that may hold slashes. */
    static Place parse(String text) {
      int last = text.lastIndexOf('/');
      int middle = text.lastIndexOf('/', last - 1);
      int partition = Integer.parseInt(text.substring(middle + 1, last));
      return new Place(
          new TopicPartition(text.substring(0, middle), partition),
          Long.parseLong(text.substring(last + 1)));
    }
  }

  RefusalRelay(KafkaAccess kafka, Cluster cluster, TopicReader reader) {
    this.kafka = kafka;
    this.cluster = cluster;
    this.reader = reader;
  }

  /** Passes on the oldest refusals, and says whether that was all of them. */
  boolean relay(Sink sink, FlowTopics flow) {
    TopicPartition letters = new TopicPartition(sink.refusedTopic(), 0);
    long first =
        requireNonNull(cluster.offsets(List.of(letters), OffsetSpec.earliest()).get(letters));
    long end = requireNonNull(cluster.offsets(List.of(letters), OffsetSpec.latest()).get(letters));
    if (first >= end) {
      return true;
    }
    long until = Math.min(end, first + AT_A_TIME);
    Map<Place, Headers> refused = new LinkedHashMap<>();
    reader.read(
        letters,
        first,
        until,
        letter -> {
          if (letter.headers().lastHeader(Sinks.REFUSED_AT) != null) {
            refused.putIfAbsent(
                Place.parse(text(letter.headers(), Sinks.REFUSED_AT)), letter.headers());
          }
          return true;
        });
    order(sink, flow, refused);
    cluster.purge(Map.of(letters, until));
    return until == end;
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
    }
  }

  private void order(Sink sink, FlowTopics flow, Map<Place, Headers> refused) {
    // A row that is gone from the sink's topic was relayed before it was purged.
    Map<Place, ConsumerRecord<byte[], byte[]>> rows = pick(refused.keySet());
    Map<Place, ConsumerRecord<byte[], byte[]>> sources =
        pick(
            rows.values().stream()
                .map(row -> SinkTrace.of(KafkaHeaders.of(row.headers())))
                .filter(SinkTrace::whole)
                .map(trace -> Place.parse(trace.origin()))
                .toList());
    List<Future<?>> sent = new ArrayList<>();
    rows.forEach(
        (place, row) -> {
          SinkTrace trace = SinkTrace.of(KafkaHeaders.of(row.headers()));
          Place origin = Place.parse(trace.origin());
          Headers letter = requireNonNull(refused.get(place));
          String column = text(letter, Sinks.COLUMN);
          StoredRefusal.Builder refusal =
              StoredRefusal.newBuilder()
                  .setTopic(sink.name())
                  .setPartition(row.partition())
                  .setOffset(row.offset())
                  .setVersion(trace.version())
                  .setWhy(
                      new StoredReason(
                          Reject.TARGET,
                          column.isEmpty() ? null : column,
                          sink.description() + ": " + text(letter, Sinks.REASON),
                          null));
          ConsumerRecord<byte[], byte[]> source = trace.whole() ? sources.get(origin) : null;
          // With another timestamp, it is a record of a topic that was made anew.
          if (source != null && (source.timestamp() < 0 || source.timestamp() == row.timestamp())) {
            List<Header> headers = KafkaHeaders.of(source.headers());
            refusal.setSource(
                record(origin, trace, source.timestamp(), source.key(), source.value(), headers)
                    .stored());
          } else {
            refusal.setSource(shown(origin, trace, row, sink).stored()).setRow(stored(row));
          }
          byte[] command = COMMANDS.encode(new StoredCommand(refusal.build()));
          sent.add(
              producer().send(new ProducerRecord<>(flow.commands(), trace.task(), null, command)));
        });
    sent.forEach(Cluster::answer);
  }

  /** The refined row, as JSON, in the place of a source record that cannot be replayed. */
  private static SourceRecord shown(
      Place origin, SinkTrace trace, ConsumerRecord<byte[], byte[]> row, Sink sink) {
    byte[] key = sink.target().keys().isEmpty() ? row.key() : TypedTarget.asJson(row.key());
    byte[] value = TypedTarget.asJson(row.value());
    SourceRecord shown = record(origin, trace, row.timestamp(), key, value, List.of());
    long size = TopicConstraints.sizeOf(key, value, List.of());
    if (size > Limits.REFUSED_RECORD_BYTES) {
      shown = shown.withoutContents(size);
    }
    return shown.with(ReplayContext.OF_REFINED_ROW);
  }

  private static SourceRecord record(
      Place origin,
      SinkTrace trace,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> headers) {
    TopicPartition at = origin.partition();
    return new SourceRecord(
            at.topic(),
            at.partition(),
            origin.offset(),
            trace.row(),
            timestamp,
            key,
            value,
            headers,
            0)
        .readFor(trace.source(), trace.row());
  }

  private static StoredOutput stored(ConsumerRecord<byte[], byte[]> row) {
    List<Header> headers =
        KafkaHeaders.of(row.headers()).stream().filter(header -> !SinkTrace.isOwn(header)).toList();
    return new StoredOutput(
        row.topic(),
        row.partition(),
        Buffers.of(row.key()),
        Buffers.of(row.value()),
        Buffers.storedHeaders(headers),
        OutputRecord.SOURCES_TIMESTAMP);
  }

  /** The records that are still at these places, each partition's in their order. */
  private Map<Place, ConsumerRecord<byte[], byte[]>> pick(Collection<Place> places) {
    Map<TopicPartition, TreeSet<Long>> wanted = new HashMap<>();
    places.forEach(
        place ->
            wanted.computeIfAbsent(place.partition(), each -> new TreeSet<>()).add(place.offset()));
    Map<Place, ConsumerRecord<byte[], byte[]>> found = new LinkedHashMap<>();
    wanted.forEach(
        (partition, offsets) -> {
          Topic topic = cluster.find(partition.topic());
          if (topic == null || topic.partitions() <= partition.partition()) {
            return;
          }
          long end =
              requireNonNull(
                  cluster.offsets(List.of(partition), OffsetSpec.latest()).get(partition));
          reader.read(
              partition,
              offsets.first(),
              Math.min(end, offsets.last() + 1),
              record -> {
                if (offsets.contains(record.offset())) {
                  found.put(new Place(partition, record.offset()), record);
                }
                return true;
              });
        });
    return found;
  }

  private Producer<byte[], byte[]> producer() {
    if (producer == null) {
      producer = FlowLedger.commandProducer(kafka);
    }
    return producer;
  }

  private static String text(Headers headers, String name) {
    var header = headers.lastHeader(name);
    return header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
  }
}
