package io.refinery.service.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.report.TraceReport.TraceOutput;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.json.ListRecords;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.format.TypedTarget;
import io.refinery.stream.operator.SourceReaders;
import io.refinery.stream.record.Provenance;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes text of a flow's source records and outputs. It serves one thread. */
final class RecordTexts {
  private final FlowHistory flow;
  private final Map<Integer, SourceReaders> readers = new HashMap<>();
  private final Map<Integer, List<StreamTarget>> targets = new HashMap<>();
  private final Map<String, SourceReader> outputReaders = new HashMap<>();

  RecordTexts(FlowHistory flow) {
    this.flow = flow;
  }

  static String json(Row row) {
    ByteSink out = new ByteSink(256);
    new JsonRowWriter().write(row, out);
    return new String(out.toArray(), UTF_8);
  }

  SourceReaders readers(int version) {
    return readers.computeIfAbsent(
        version, first -> new SourceReaders(flow.version(version), flow.formats()));
  }

  /** Null for a tombstone. */
  static @Nullable Reading read(SourceRecord record, SourceReader reader) {
    byte[] value = record.value();
    if (value == null) {
      return null;
    }
    return record.replayContext().corrected()
        ? reader.corrected(Provenance.typed(new JsonRowReader().read(value), record))
        : reader.value(value, record.headers());
  }

  SourceReader sourceReader(SourceRecord record, int version) {
    SourceReaders all = readers(version);
    return requireNonNullElse(all.of(record), all.first()).reader();
  }

  static @Nullable String key(SourceRecord record, SourceReader reader) {
    byte[] key = record.key();
    if (key == null) {
      return null;
    }
    Object decoded = reader.hasBinaryKeys() ? reader.key(key, record.headers()) : null;
    return decoded == null || decoded instanceof Failure ? Utf8.show(key) : Values.text(decoded);
  }

  /** As JSON: an object for what can be read, and else text. */
  static @Nullable String value(SourceRecord record, SourceReader reader) {
    byte[] value = record.value();
    if (value == null) {
      return null;
    }
    Reading reading = read(record, reader);
    if (reading instanceof Fields list && list.shape().size() == 0) {
      reading = ListRecords.asOneRow(list);
    }
    return reading instanceof Fields fields
        ? json(new Row(fields, new Origin.Numbered(1)))
        : Json.write(Utf8.show(value));
  }

  /** Whether an output is its row as plain JSON, so that the two can be told apart exactly. */
  boolean isPlainJson(WrittenRecord output) {
    StreamTarget target = targetOf(output);
    return target != null && target.format() == Format.JSON && !isTyped(target);
  }

  TraceOutput show(WrittenRecord output) {
    SourceRecord record = readable(output);
    return new TraceOutput(
        record.origin(), output.version(), keyOf(output), value(record, readerOf(output)));
  }

  @Nullable String keyOf(WrittenRecord output) {
    SourceRecord record = readable(output);
    byte[] key = record.key();
    if (key == null) {
      return null;
    }
    // A registry's framing begins with a zero.
    Object decoded =
        key.length > 0 && key[0] == 0 ? readerOf(output).decodeKey(key, record.headers()) : null;
    return decoded == null ? Utf8.show(key) : Values.text(decoded);
  }

  private @Nullable StreamTarget targetOf(WrittenRecord output) {
    return targets
        .computeIfAbsent(output.version(), number -> flow.version(number).targets())
        .stream()
        .filter(target -> target.topic().equals(output.record().topic()))
        .findFirst()
        .orElse(null);
  }

  private static boolean isTyped(@Nullable StreamTarget target) {
    return target != null
        && target.definition().hasSink()
        && target.definition().connector() == null;
  }

  private SourceRecord readable(WrittenRecord output) {
    SourceRecord record = output.record();
    return isTyped(targetOf(output))
        ? record
            .withValue(TypedTarget.asJson(record.value()))
            .with(TypedTarget.asJson(record.key()), List.of())
        : record;
  }

  private SourceReader readerOf(WrittenRecord output) {
    StreamTarget target = targetOf(output);
    Format format = target == null || isTyped(target) ? Format.JSON : target.format();
    // A delimited line has no names, so it is shown as it stands.
    return outputReader(output.record().topic(), format == Format.CSV ? Format.TEXT : format);
  }

  private SourceReader outputReader(String topic, Format format) {
    return outputReaders.computeIfAbsent(
        topic + "/" + format,
        first -> {
          Source plain =
              Binder.bind(Documents.parse(Json.write(Map.of("topic", topic))), Source.class);
          return flow.formats().reader(new StreamSource(plain, topic, format));
        });
  }
}
