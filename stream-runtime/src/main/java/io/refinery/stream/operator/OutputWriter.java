package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.protobuf.UnknownFields;
import io.refinery.connectors.registry.WireReader;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.OutputMetadata;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.TargetWriter;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.Provenance;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.version.ReadyVersion;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the records that one version writes. A row gets one for each of its targets, or none. */
public final class OutputWriter {
  public static final String VERSION = "refinery.version";
  private static final String SOURCE = "refinery.source";
  private static final String STEP = "refinery.step";
  private static final String COLUMN = "refinery.column";
  private static final String REASON = "refinery.reason";
  private static final String ORIGIN = Sinks.ORIGIN;
  private static final String OMITTED = "refinery.omitted";
  private static final Set<String> OF_A_REJECT =
      Set.of(VERSION, SOURCE, STEP, COLUMN, REASON, ORIGIN, OMITTED, Provenance.HEADER);

  /** For each target, one for each of its topics. */
  private final List<List<Sink>> sinks = new ArrayList<>();

  private final Plan plan;
  private final OutputHeaders outputHeaders;
  private final ByteSink bytes = new ByteSink(1024);

  /**
   * One topic of a target.
   *
   * @param otherKeys the sources whose keys are not in the format that the writer knows
   */
  private record Sink(
      TopicConstraints topic, TargetWriter writer, boolean rekeyed, Set<String> otherKeys) {}

  OutputWriter(ReadyVersion ready, RecordFormats formats) {
    plan = ready.plan();
    ready.version().flow().targets().forEach(target -> sinks.add(new ArrayList<>()));
    Iterator<TopicConstraints> topics = ready.targets().iterator();
    for (StreamTarget target : ready.version().targets()) {
      TargetWriter writer =
          formats.writer(
              target.keeping(UnknownFields.keptBy(plan, target.place())),
              plan.rowSchema(target.place()));
      Set<String> otherKeys =
          target.sources().stream()
              .filter(source -> source.definition().keyFormat() != target.keyFormat())
              .map(StreamSource::name)
              .collect(Collectors.toSet());
      sinks
          .get(target.place())
          .add(new Sink(topics.next(), writer, target.definition().key() != null, otherKeys));
    }
    outputHeaders = new OutputHeaders(versionHeader(ready));
  }

  public static Header versionHeader(ReadyVersion ready) {
    return Header.of(VERSION, String.valueOf(ready.number()));
  }

  RowResult ofRow(SourceRecord source, Row row, List<Delivery> deliveries, long now) {
    if (sinks.isEmpty()) {
      return RowResult.FILTERED;
    }
    List<OutputRecord> outputs = new ArrayList<>(deliveries.size());
    for (int i = 0; i < deliveries.size(); i++) {
      Reject reject = write(source, row, deliveries.get(i), now, outputs);
      if (reject != null) {
        return new RowResult.Rejected(reject);
      }
    }
    return new RowResult.Refined(outputs);
  }

  /** Both the record and its origin must hide whatever the flow does. */
  RowResult ofDeletions(SourceRecord source, Origin origin, List<Deletion> deletions, long now) {
    List<OutputRecord> outputs = new ArrayList<>(deletions.size());
    for (Deletion deletion : deletions) {
      Object metadata = plan.metadataOfDelete(deletion.target(), origin);
      if (metadata instanceof Failure failure) {
        return RowResult.rejected(
            Reject.TARGET,
            "the delete for target " + (deletion.target() + 1) + ": its " + failure.reason());
      }
      for (Sink sink : sinks.get(deletion.target())) {
        Reject reject = delete(sink, source, deletion, (OutputMetadata) metadata, now, outputs);
        if (reject != null) {
          return new RowResult.Rejected(reject);
        }
      }
    }
    return new RowResult.Refined(outputs);
  }

  /**
   * The record for the rejects topic, without its contents if they do not fit. Null for a topic
   * that would not even take that: the ledger has the reject either way.
   */
  public static @Nullable OutputRecord ofReject(
      InFlightRow inFlight, Reject reject, TopicConstraints topic) {
    SourceRecord source = inFlight.source();
    List<Header> notes = new ArrayList<>();
    if (!source.source().equals(Flow.LONE_SOURCE)) {
      notes.add(Header.of(SOURCE, source.source()));
    }
    notes.add(Header.of(STEP, reject.step()));
    notes.add(Header.of(COLUMN, Objects.requireNonNullElse(reject.column(), "")));
    notes.add(Header.of(REASON, reject.reason()));
    notes.add(Header.of(VERSION, String.valueOf(inFlight.version())));
    notes.add(Header.of(ORIGIN, source.origin()));
    List<Header> headers = new ArrayList<>(source.headers());
    headers.removeIf(header -> OF_A_REJECT.contains(header.key()));
    headers.addAll(notes);
    int partition = topic.partitionFor(source.partition());
    if (source.oversize() == 0 && topic.objection(source.key(), source.value(), headers) == null) {
      return new OutputRecord(topic.topic(), partition, source.key(), source.value(), headers);
    }
    notes.add(Header.of(OMITTED, "true"));
    byte[] key = source.origin().getBytes(UTF_8);
    return topic.objection(key, null, notes) == null
        ? new OutputRecord(topic.topic(), partition, key, new byte[0], notes)
        : null;
  }

  private Sink sinkOf(Delivery delivery) {
    List<Sink> topics = sinks.get(delivery.target());
    for (int i = 1; i < topics.size(); i++) {
      if (topics.get(i).topic.topic().equals(delivery.topic())) {
        return topics.get(i);
      }
    }
    return topics.get(0);
  }

  private @Nullable Reject write(
      SourceRecord source, Row row, Delivery delivery, long now, List<OutputRecord> outputs) {
    Sink sink = sinkOf(delivery);
    List<Header> headers = outputHeaders.of(source, delivery.metadata());
    byte[] key = sink.rekeyed ? null : source.key();
    Reject reject = null;
    Object newKey = sink.rekeyed ? delivery.key() : sink.writer.keyIn(row);
    if (newKey != null) {
      reject = sink.writer.key(newKey, headers, bytes.reset());
      key = bytes.toArray();
    } else if (key != null && !sink.otherKeys.contains(source.source())) {
      sink.writer.keepKey(key, headers);
    }
    if (reject == null) {
      reject = sink.writer.value(row, headers, bytes.reset());
    }
    if (reject != null) {
      return reject;
    }
    String fault =
        add(
            sink,
            source,
            key,
            bytes.toArray(),
            headers,
            delivery.metadata().timestamp(),
            now,
            outputs);
    return fault == null ? null : new Reject(Reject.TARGET, null, fault);
  }

  private @Nullable Reject delete(
      Sink sink,
      SourceRecord source,
      Deletion deletion,
      OutputMetadata metadata,
      long now,
      List<OutputRecord> outputs) {
    List<Header> headers = outputHeaders.of(source, metadata);
    byte[] key = source.key();
    if (deletion.key() != null) {
      // These describe the source's bytes, and readers believe them before a prefix.
      headers.removeIf(header -> header.key().equals(WireReader.KEY_HEADER));
      Reject reject = sink.writer.key(deletion.key(), headers, bytes.reset());
      if (reject != null) {
        return reject;
      }
      key = bytes.toArray();
    } else if (key == null && source.value() != null) {
      return new Reject(Reject.TARGET, null, "the record has no key, which a tombstone needs");
    }
    String fault = add(sink, source, key, null, headers, metadata.timestamp(), now, outputs);
    return fault == null ? null : new Reject(Reject.TARGET, null, fault);
  }

  private static @Nullable String add(
      Sink sink,
      SourceRecord source,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> headers,
      @Nullable Instant own,
      long now,
      List<OutputRecord> outputs) {
    TopicConstraints topic = sink.topic;
    long ownTimestamp = own == null ? OutputRecord.SOURCES_TIMESTAMP : own.toEpochMilli();
    long timestamp = ownTimestamp < 0 ? source.timestamp() : ownTimestamp;
    String untimely = timestamp < 0 ? null : topic.objectionTo(timestamp, now);
    if (untimely != null) {
      return untimely;
    }
    boolean byKey =
        key != null
            && (sink.rekeyed || topic.placesByKey(key, source.isWindow() ? null : source.key()));
    Integer partition = byKey ? null : source.partition();
    outputs.add(new OutputRecord(topic.topic(), partition, key, value, headers, ownTimestamp));
    return topic.objection(key, value, headers);
  }
}
