package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.flow.KeyFormat;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Redaction;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowCodec;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.RawJson;
import io.refinery.engine.value.Values;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.Provenance;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.KeyedStep;
import io.refinery.stream.version.StreamSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record in JSON of each row that an operator emits or parks. It has the key and headers
 * that the privacy steps above have left, and nothing else of the record that the row came from.
 */
final class MadeRecords {
  private static final String REVISION = "refinery.revision";

  /** The constant that holds {@link MadeRow#time}. No name in a flow has this character. */
  private static final String MADE_AT = "\0made at";

  private final PlanRunner runner;
  private final JsonRowWriter writer = new JsonRowWriter();

  private final JsonRowReader reader = new JsonRowReader();

  private final RowCodec codec = new RowCodec();
  private final ByteSink buffer = new ByteSink(0);

  /** The fields are those of the record's value, if they are known without reading that. */
  record Made(SourceRecord record, MadeRow row, @Nullable Fields fields) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Written(byte[] json, @Nullable Fields fields) {}

  MadeRecords(PlanRunner runner) {
    this.runner = runner;
  }

  /** What stands for a topic in the origins of an operator's rows. */
  static String topicOf(KeyedStep step) {
    return step.action().makes().name().toLowerCase(Locale.ROOT) + ":" + step.stage().id();
  }

  static boolean isOfWindow(SourceRecord record) {
    return record.topic().startsWith("window:");
  }

  /** The time that its operator gave a made row, or else this one. */
  static long madeAt(Row row, long otherwise) {
    return row.origin().constants().get(MADE_AT) instanceof Long time ? time : otherwise;
  }

  /** The record that it comes from is null for a row that is made of many. */
  Made make(
      KeyedStep step,
      MadeRow made,
      @Nullable SourceRecord from,
      int partition,
      long number,
      long now) {
    SourceRecord own =
        from == null ? null : Provenance.noted(redacted(from, made.row()), made.row().typeName());
    StreamSource source = runner.firstSourceOf(step);
    List<Header> headers = own == null ? List.of() : own.headers();
    if (made.revision() != null && made.revision().number() > 0) {
      headers = List.of(Header.of(REVISION, String.valueOf(made.revision().number())));
    }
    Written written = made.deletes() ? null : write(made.row());
    SourceRecord record =
        new SourceRecord(
            own == null ? source.name() : own.source(),
            runner.madeTopicOf(step),
            partition,
            number,
            SourceRecord.madeRow(number),
            own == null ? now : own.timestamp(),
            own == null ? keyOf(made.group(), source) : own.key(),
            written == null ? null : written.json,
            headers,
            0,
            ReplayContext.NONE);
    return new Made(record, made, written == null ? null : written.fields);
  }

  /** The row as one of its record. */
  Row rowOf(Made made, Origin origin, boolean isTimedBelow) {
    Map<String, @Nullable Object> constants = made.row.row().origin().constants();
    if (isTimedBelow && constants.isEmpty()) {
      constants = Map.of(MADE_AT, made.row.time());
    } else if (!constants.isEmpty()) {
      constants = new LinkedHashMap<>(constants);
      constants.compute(MADE_AT, (name, before) -> isTimedBelow ? made.row.time() : null);
    }
    Origin informed = constants.isEmpty() ? origin : new Origin.Informed(origin, constants);
    return over(made.record.value(), made.fields, made.row.row(), informed);
  }

  /** See {@link RowResult.Waiting#alone}. */
  byte[] park(Row row, SourceRecord source, boolean isAlone) {
    SourceRecord own = redacted(source, row);
    Written written = write(row);
    Row rebased =
        over(
            written.json,
            written.fields,
            row,
            new Origin.Numbered(1).with(row.origin().constants()));
    SourceRecord stored = own.withValue(rebased.fields() == null ? null : written.json);
    boolean isCounted =
        isAlone && !source.isWindow() && source.replayContext().repeated().isEmpty();
    ByteSink out = buffer.reset();
    new ParkedRecord(stored, isCounted, row.typeName()).write(out);
    codec.writeChanges(rebased, out);
    return out.toArray();
  }

  /** The source that counts a record as out for this row alone, if any does. */
  static @Nullable String sourceCounting(byte[] parked) {
    ParkedRecord own = ParkedRecord.read(new ByteSource(parked));
    return own.isCounted() ? own.record().source() : null;
  }

  /** Notes the row's record under its origin. */
  Row restore(byte[] parked, IdentityHashMap<Origin, SourceRecord> records) {
    ByteSource in = new ByteSource(parked);
    ParkedRecord own = ParkedRecord.read(in);
    SourceRecord record = own.record();
    Fields fields =
        record.value() == null ? null : typed((Fields) reader.read(record.value()), own.type());
    Row row = codec.read(in, fields, runner.originOf(record));
    records.put(row.origin(), record);
    return row;
  }

  /** The row as changes to its own JSON, which keeps spellings but not all types. */
  private Row over(byte @Nullable [] json, @Nullable Fields known, Row row, Origin origin) {
    Fields before = row.fields();
    if (before == null) {
      return row.copy(origin);
    }
    Reading reading = known != null || json == null ? known : reader.read(json);
    if (!(reading instanceof Fields fields)) {
      List<@Nullable Object> values = new ArrayList<>(row.toObject().values());
      return Row.of(Shape.of(row.shape().names()), values, origin);
    }
    boolean wasJson = before.getClass() == fields.getClass();
    Row over = new Row(typed(fields, row.typeName()), origin);
    for (int position = 0; position < row.shape().size(); position++) {
      boolean isCopied = wasJson && row.untouchedField(position) != Shape.ABSENT;
      Object cell = isCopied ? null : row.cell(position);
      if (cell instanceof Instant
          || (!isSameAsJson(cell) && !Objects.equals(cell, over.get(position)))) {
        over.set(position, row.get(position));
      }
    }
    return over;
  }

  /** Whether the cell's JSON is sure to read as the cell does. */
  private static boolean isSameAsJson(@Nullable Object cell) {
    return cell == null
        || cell instanceof RawJson
        || cell instanceof String
        || cell instanceof Long
        || cell instanceof Boolean;
  }

  private static Fields typed(Fields json, @Nullable String type) {
    return type == null ? json : (Fields) JsonRowReader.typed(json, () -> type);
  }

  /** A key that cannot be hidden is left out. */
  private SourceRecord redacted(SourceRecord from, Row row) {
    SourceRecord source = RecordOrigin.asSeen(from, runner.readerOf(from));
    Redaction redaction = row.origin().redaction();
    if (redaction.isEmpty()) {
      return source;
    }
    return RedactedRecord.of(source, redaction, runner.readerOf(source))
            instanceof SourceRecord hidden
        ? hidden
        : source.with(null, List.of());
  }

  private Written write(Row row) {
    ByteSink value = buffer.reset();
    if (row.fields() == null) {
      writer.write(row, value);
      return new Written(value.toArray(), null);
    }
    Fields fields = writer.writeFields(row, value);
    return new Written(fields == null ? value.toArray() : fields.bytes(), fields);
  }

  /**
   * Targets take it for a key of the source, so it is in that format. Others would need a schema.
   */
  private static byte @Nullable [] keyOf(@Nullable Object group, StreamSource source) {
    KeyFormat format = source.definition().keyFormat();
    if (group == null || (format != KeyFormat.JSON && format != KeyFormat.STRING)) {
      return null;
    }
    return (format == KeyFormat.JSON ? Json.write(group) : Values.text(group)).getBytes(UTF_8);
  }
}
