package io.refinery.connectors.registry;

import io.refinery.connectors.RowEncoder;
import io.refinery.connectors.SchemaObjection;
import io.refinery.connectors.TargetRows;
import io.refinery.connectors.avro.EventTypes;
import io.refinery.connectors.protobuf.ProtoFile;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A schema from a registry, of any type, and what a target's rows make of it. Threads share it. */
public sealed interface WireSchema permits AvroWireSchema, ProtobufWireSchema, JsonWireSchema {
  /**
   * A target's schema as rows of one type leave it.
   *
   * @param objections why a new version of a flow cannot write there
   * @param leftOut the columns that it has no field for
   */
  record Revised(WireSchema schema, List<SchemaObjection> objections, List<String> leftOut) {}

  /** Parses a schema, or throws an {@link InvalidSchemaException}. */
  static WireSchema parse(SchemaText text) {
    return switch (text.type()) {
      case AVRO -> AvroWireSchema.parse(text);
      case PROTOBUF -> new ProtobufWireSchema(new ProtoFile(text));
      case JSON -> new JsonWireSchema(text);
    };
  }

  /**
   * The schema for rows in a subject that has none.
   *
   * @param sources those of the flow's input, newest first, besides those of the rows
   */
  static WireSchema derive(SchemaType type, TargetRows rows, List<WireSchema> sources) {
    return switch (type) {
      case AVRO -> new AvroWireSchema(EventTypes.derive(rows, AvroWireSchema.among(sources)));
      case PROTOBUF -> ProtobufWireSchema.revise(null, rows, sources).schema();
      case JSON -> JsonWireSchema.derive(null, rows, sources);
    };
  }

  SchemaText text();

  default SchemaType type() {
    return text().type();
  }

  /** Reads a row from {@code from} to the end. */
  Reading read(byte[] bytes, int from, JsonRowReader json);

  /** Reads a value of any type, as a key is, or gives a {@link Failure}. */
  @Nullable Object value(byte[] bytes, int from);

  /** The columns of the event types that a topic under it is expected to hold, by name. */
  Map<String, RowSchema> types();

  /** Null if it must first be revised for rows of this type. */
  @Nullable RowEncoder encoder(@Nullable String type, WriteRules rules);

  /** False if it is Refinery's, for other types, and cannot hold these beside them. */
  boolean hasPlaceFor(TargetRows rows);

  /** Where the rows need no change, the result holds this very schema. */
  Revised revise(TargetRows rows, List<WireSchema> sources);

  /** The fields that rows of this type go to, each with its type. */
  List<String> listing(@Nullable String type);
}
