package io.refinery.stream.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.envelope.CloudEvents;
import io.refinery.contracts.flow.Envelope;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.Text;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamTarget;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads CloudEvents in both of Kafka's modes. To the flow and its targets, each is in binary mode:
 * its data is the row, and its attributes are headers.
 */
final class CloudEventReader implements SourceReader {
  private static final String PREFIX = "ce_";
  private static final String CONTENT_TYPE = "content-type";

  private final SourceReader records;
  private final JsonRowReader json = new JsonRowReader();
  private final CloudEvents structured;

  CloudEventReader(SourceReader records) {
    this.records = records;
    structured = new CloudEvents(data -> records.value(data, List.of()));
  }

  /**
   * What a target must say of its events' data if it changes their format, unless the flow does.
   */
  static @Nullable Header contentTypeOf(StreamTarget target) {
    boolean changesFormat =
        target.sources().stream()
            .anyMatch(
                source ->
                    source.definition().envelope() == Envelope.CLOUDEVENTS
                        && source.format() != target.format());
    if (!changesFormat
        || target.definition().headers().keySet().stream()
            .anyMatch(CONTENT_TYPE::equalsIgnoreCase)) {
      return null;
    }
    return Header.of(
        CONTENT_TYPE,
        switch (target.format()) {
          case JSON -> "application/json";
          case AVRO -> "application/avro";
          case PROTOBUF -> "application/protobuf";
          case CSV -> "text/csv";
          case TSV -> "text/tab-separated-values";
          default -> "text/plain";
        });
  }

  @Override
  public Reading value(byte[] value, List<Header> headers) {
    if (isStructured(headers)) {
      return structured.unwrap(json.read(value));
    }
    Reading data = records.value(value, headers);
    String type = text(headers, PREFIX + "type");
    return data instanceof Fields fields && fields.type() == null && type != null
        ? JsonRowReader.typed(fields, () -> type)
        : data;
  }

  @Override
  public Reading again(byte[] bytes) {
    return structured.unwrap(json.read(bytes)) instanceof Fields event
        ? event
        : records.value(bytes, List.of());
  }

  @Override
  public Reading corrected(Reading written) {
    return structured.unwrap(written) instanceof Fields event ? event : written;
  }

  @Override
  public List<Header> headers(byte @Nullable [] value, List<Header> headers) {
    if (value == null || !isStructured(headers) || !(json.read(value) instanceof Fields event)) {
      return headers;
    }
    List<Header> all = new ArrayList<>(headers);
    all.removeIf(header -> header.key().equalsIgnoreCase(CONTENT_TYPE));
    CloudEvents.attributes(event)
        .forEach(
            (name, text) ->
                all.add(
                    Header.of(
                        name.equals("datacontenttype") ? CONTENT_TYPE : PREFIX + name, text)));
    return all;
  }

  @Override
  public @Nullable Object key(byte[] key, List<Header> headers) {
    return records.key(key, headers);
  }

  @Override
  public @Nullable Object decodeKey(byte[] key, List<Header> headers) {
    return records.decodeKey(key, headers);
  }

  @Override
  public Object replaceKey(byte[] key, List<Header> headers, Object replacement) {
    return records.replaceKey(key, headers, replacement);
  }

  @Override
  public boolean hasBinaryKeys() {
    return records.hasBinaryKeys();
  }

  private static boolean isStructured(List<Header> headers) {
    String contentType = text(headers, CONTENT_TYPE);
    return (contentType != null && Text.lower(contentType).startsWith("application/cloudevents"))
        || headers.stream().noneMatch(header -> header.key().startsWith(PREFIX));
  }

  private static @Nullable String text(List<Header> headers, String name) {
    byte[] value = Header.last(headers, name);
    return value == null ? null : new String(value, UTF_8);
  }
}
