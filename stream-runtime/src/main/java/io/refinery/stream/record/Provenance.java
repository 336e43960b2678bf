package io.refinery.stream.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a record in JSON remembers of the source record that it stands for, once an operator has
 * made it or someone has corrected it. It travels in a header that no output gets.
 */
public record Provenance(Origin.Position position, @Nullable String type) {
  public static final String HEADER = "refinery.provenance";

  /** Null for a record as its producer wrote it, whatever headers that has. */
  public static @Nullable Provenance of(SourceRecord record) {
    return record.isWindow() || record.replayContext().corrected() ? in(record) : null;
  }

  private static @Nullable Provenance in(SourceRecord record) {
    byte[] value = Header.last(record.headers(), HEADER);
    return value != null
            && Json.parse(new String(value, UTF_8)) instanceof List<?> parts
            && parts.size() == 4
            && parts.get(0) instanceof String topic
            && parts.get(1) instanceof Long partition
            && parts.get(2) instanceof Long offset
        ? new Provenance(
            new Origin.Position(topic, partition, offset),
            parts.get(3) instanceof String type ? type : null)
        : null;
  }

  /** The record with a note of where it is and of its type, unless it is a stand-in already. */
  public static SourceRecord noted(SourceRecord record, @Nullable String type) {
    if (record.isWindow() || record.replayContext().corrected()) {
      return record;
    }
    List<Header> headers = new ArrayList<>(record.headers());
    headers.removeIf(header -> header.key().equals(HEADER));
    ByteSink note = new ByteSink(128).put('[');
    Json.write(record.topic(), note);
    Json.write((long) record.partition(), note.put(','));
    Json.write(record.offset(), note.put(','));
    Json.write(type, note.put(','));
    headers.add(new Header(HEADER, note.put(']').toArray()));
    return record.with(record.key(), headers);
  }

  /** Gives a stand-in's JSON the type of the record that it stands for. */
  public static Reading typed(Reading json, SourceRecord record) {
    Provenance provenance = in(record);
    return provenance == null || provenance.type == null
        ? json
        : JsonRowReader.typed(json, provenance::type);
  }
}
