package io.refinery.service.reject;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An export of rejects that someone has been through: the record for each origin. */
final class Corrections {
  /** A new value: a JSON object, or else text that stands for the source's own bytes. */
  record Correction(ByteBuffer value, boolean asObject) {}

  /** What a line is about. Without a source, it is for each source that reads the topic. */
  record Line(String origin, @Nullable String source) {}

  private static final String FIX = "give lines as refinery rejects NAME --json writes them";

  private final String flow;
  private final Map<Line, @Nullable Object> records = new HashMap<>();

  Corrections(String flow, byte[] file) {
    this.flow = flow;
    if (file.length > Limits.CORRECTIONS_BYTES) {
      throw DeclinedException.refused(
          flow, "the corrections take more than 64 MiB; send them in parts");
    }
    int number = 0;
    for (String line : decode(file).lines().toList()) {
      number++;
      if (!line.isBlank()) {
        add(Json.parse(line), "line " + number + " of the corrections");
      }
    }
  }

  Set<Line> lines() {
    return records.keySet();
  }

  @Nullable Object recordOf(Line line) {
    return records.get(line);
  }

  @Nullable Line lineOf(StoredReject reject) {
    SourceRecord record = SourceRecord.of(reject.getSource());
    return Stream.of(new Line(record.origin(), record.source()), new Line(record.origin(), null))
        .filter(records::containsKey)
        .findFirst()
        .orElse(null);
  }

  /** What was changed in a reject that is listed as this line, or null if its record was not. */
  @Nullable Correction of(StoredReject reject, String listed, int mostBytes) {
    SourceRecord source = SourceRecord.of(reject.getSource());
    Object record = records.get(lineOf(reject));
    Object unchanged = Json.parse(listed) instanceof Map<?, ?> line ? line.get("record") : null;
    if (Objects.equals(record, unchanged)) {
      return null;
    } else if (record == null) {
      throw DeclinedException.refused(
          flow,
          "the record of " + source.origin() + " is null; to give it up, use refinery discard");
    }
    byte[] value = (record instanceof String text ? text : Json.write(record)).getBytes(UTF_8);
    SourceRecord original =
        reject.getOriginal() == null ? source : SourceRecord.of(reject.getOriginal());
    long both =
        TopicConstraints.sizeOf(source.key(), value, source.headers())
            + TopicConstraints.sizeOf(original.key(), original.value(), original.headers());
    if (both > mostBytes) {
      throw DeclinedException.refused(
          flow,
          "%s and its correction take %d bytes, and the limit is %d"
              .formatted(source.origin(), both, mostBytes));
    }
    return new Correction(ByteBuffer.wrap(value), record instanceof Map);
  }

  private void add(@Nullable Object parsed, String where) {
    if (parsed instanceof Failure failure) {
      throw DeclinedException.refused(flow, where + " is " + failure.reason() + "; " + FIX);
    }
    if (!(parsed instanceof Map<?, ?> line
        && line.get("origin") instanceof String origin
        && line.containsKey("record"))) {
      throw DeclinedException.refused(flow, where + " lacks \"origin\" or \"record\"; " + FIX);
    }
    Line about = new Line(origin, line.get("source") instanceof String source ? source : null);
    if (records.containsKey(about)) {
      throw DeclinedException.refused(
          flow, where + " repeats the origin " + Values.quote(origin) + "; keep one");
    }
    records.put(about, line.get("record"));
  }

  private String decode(byte[] file) {
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(file))
          .toString()
          .replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw DeclinedException.refused(
          flow, "the corrections are not in UTF-8; save the file as that");
    }
  }
}
