package io.refinery.service.editor;

import io.refinery.connectors.envelope.ConnectEnvelope;
import io.refinery.connectors.registry.RegistryRefusal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireReader;
import io.refinery.connectors.registry.WireSchema;
import io.refinery.connectors.topic.FormatGuess;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Envelope;
import io.refinery.contracts.flow.Format;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.stream.format.SchemaHeaders;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import io.refinery.stream.record.Header;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Finds the options with which a source reads a topic, from its records or else its subject. */
public final class TopicFormatFinder {
  private static final int RECORDS = 50;

  public record Found(Format format, @Nullable Envelope envelope, @Nullable String delimiter) {}

  private final SchemaRegistry registry;
  private final String topic;
  private final WireReader anyType;

  TopicFormatFinder(SchemaRegistry registry, String topic) {
    this.registry = registry;
    this.topic = topic;
    anyType = new WireReader(registry, topic + "-value", null);
  }

  /** What most of the last of these records show. */
  Found find(List<ConsumerRecord<byte[], byte[]>> records) {
    try {
      Map<Found, Integer> votes = new LinkedHashMap<>();
      records.stream()
          .skip(Math.max(0, records.size() - RECORDS))
          .flatMap(record -> Stream.ofNullable(of(record)))
          .forEach(found -> votes.merge(found, 1, Integer::sum));
      if (!votes.isEmpty()) {
        return Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
      }
      SchemaRegistry.Latest latest = registry.latest(topic + "-value");
      return new Found(
          latest == null ? Format.JSON : Format.valueOf(latest.schema().type().name()), null, null);
    } catch (UnavailableException | RegistryRefusal unknown) {
      return new Found(Format.JSON, null, null);
    }
  }

  private @Nullable Found of(ConsumerRecord<byte[], byte[]> record) {
    List<Header> headers = KafkaHeaders.of(record.headers());
    byte[] value = SchemaHeaders.framedValue(record.value(), headers);
    WireSchema writer = WireReader.isFramed(value) ? anyType.writerOf(value) : null;
    FormatGuess guess = FormatGuess.of(value, writer == null ? null : writer.type());
    Format format = guess.format();
    if (format == null) {
      return null;
    } else if (Header.last(headers, "ce_specversion") != null) {
      return new Found(format, Envelope.CLOUDEVENTS, guess.delimiter());
    }
    Reading reading = writer == null ? new JsonRowReader().read(value) : anyType.read(value);
    return new Found(
        format,
        reading instanceof Fields fields
            ? envelopeOf(new Row(fields, new Origin.Numbered(1)).toObject())
            : null,
        guess.delimiter());
  }

  private static @Nullable Envelope envelopeOf(Map<?, ?> record) {
    boolean isConnects = ConnectEnvelope.isEnvelope(record);
    Map<?, ?> event =
        isConnects && record.get("payload") instanceof Map<?, ?> payload ? payload : record;
    if (event.keySet().containsAll(List.of("op", "before", "after", "source"))) {
      return Envelope.DEBEZIUM;
    }
    return isConnects
        ? Envelope.CONNECT
        : record.keySet().containsAll(List.of("specversion", "id", "source", "type"))
            ? Envelope.CLOUDEVENTS
            : null;
  }
}
