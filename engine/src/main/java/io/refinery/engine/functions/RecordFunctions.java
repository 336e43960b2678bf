package io.refinery.engine.functions;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Constants;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Footprint;
import java.util.function.Function;

/** What is known of a row apart from its cells. Examples see the first row of a file. */
@Functions(Functions.Kind.RECORD)
final class RecordFunctions {
  private RecordFunctions() {}

  @Does(
      help =
          "The number of the record in its input, from 1. On a stream, each partition counts its own.",
      gives = Type.INTEGER,
      examples = "row() → 1")
  static Term row(Call call) {
    if (call.scope().isStream()) {
      call.scope().note(call.place().span(), "on a stream, row() counts each partition apart");
    }
    call.scope().mark(Footprint.Trait.VARIES);
    return Term.of(Type.INTEGER, row -> row.origin().row());
  }

  @Does(
      help = "The column of this name, whatever characters the name has.",
      examples = "column('Total Cost') is null → true")
  static Term column(Call call, String name) {
    return call.column(name);
  }

  @Does(
      help = "A constant of the flow or the step, or a value that an aggregate step put into one.",
      examples = "key('Constants.limits.most') → 10")
  static Term key(Call call, String path) {
    return Constants.read(path, call.scope().constants(), call.place());
  }

  @Does(
      help = "The key of a topic's record. A file's rows have none.",
      examples = "record_key() → null")
  static Term recordKey() {
    return Term.of(Type.ANY, row -> row.origin().key());
  }

  @Does(
      help = "The timestamp of a topic's record. A file's rows have none.",
      gives = Type.TIMESTAMP,
      examples = "record_time() → null")
  static Term recordTime(Call call) {
    call.scope().mark(Footprint.Trait.VARIES);
    return Term.of(Type.TIMESTAMP, row -> row.origin().time());
  }

  @Does(
      help = "A header of a topic's record, or null where it has none of this name.",
      gives = Type.STRING,
      examples = "header('trace-id') → null")
  static Term header(String name) {
    return Term.of(Type.STRING, row -> row.origin().header(name));
  }

  @Does(
      help = "The topic that a record was read from. A file's rows have none.",
      gives = Type.STRING,
      examples = "record_topic() → null")
  static Term recordTopic() {
    return ofPosition(Type.STRING, Origin.Position::topic);
  }

  @Does(
      help = "The partition of a topic's record. A file's rows have none.",
      gives = Type.INTEGER,
      examples = "record_partition() → null")
  static Term recordPartition() {
    return ofPosition(Type.INTEGER, Origin.Position::partition);
  }

  @Does(
      help = "The offset of a topic's record. A file's rows have none.",
      gives = Type.INTEGER,
      examples = "record_offset() → null")
  static Term recordOffset(Call call) {
    call.scope().mark(Footprint.Trait.VARIES);
    return ofPosition(Type.INTEGER, Origin.Position::offset);
  }

  @Does(
      help =
          "The full name of the record's Avro or Protobuf type, the title of its JSON Schema, or the type that its envelope names.",
      gives = Type.STRING,
      examples = "record_type() → null")
  static Term recordType(Call call) {
    call.scope().mark(Footprint.Trait.VARIES);
    return Term.of(Type.STRING, Row::typeName);
  }

  @Does(
      help =
          "What a change event did to its row: snapshot, insert or update. Other records give null.",
      gives = Type.STRING,
      examples = "change() → null")
  static Term change(Call call) {
    call.scope().mark(Footprint.Trait.VARIES);
    return Term.of(
        Type.STRING, row -> row.fields() instanceof ChangeEvent event ? event.operation() : null);
  }

  @Does(
      help =
          "A field of a change event's source, such as lsn, table or ts_ms. Other records give null.",
      examples = "change_source('lsn') → null")
  static Term changeSource(Call call, String field) {
    call.scope().mark(Footprint.Trait.VARIES);
    return Term.of(
        Type.ANY,
        row -> row.fields() instanceof ChangeEvent event ? event.source().get(field) : null);
  }

  private static Term ofPosition(Type type, Function<Origin.Position, Object> part) {
    return Term.of(
        type,
        row -> {
          Origin.Position position = row.origin().position();
          return position == null ? null : part.apply(position);
        });
  }
}
