package io.refinery.connectors.debezium;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The rows of Avro events in Avro's own logical types, as a target would hold them. */
public final class RowSchemas {
  private static final int USUAL_PRECISION = 38;

  private RowSchemas() {}

  /** The schemas of the rows in events of these schemas. Other records have none. */
  public static List<Schema> of(Collection<Schema> events) {
    return events.stream()
        .filter(event -> event.getType() == Schema.Type.RECORD && event.getField("after") != null)
        .map(event -> ConnectType.present(event.getField("after").schema()))
        .filter(row -> row.getType() == Schema.Type.RECORD)
        .map(RowSchemas::ofRow)
        .distinct()
        .toList();
  }

  private static Schema ofRow(Schema row) {
    List<Schema.Field> fields = new ArrayList<>();
    for (Schema.Field field : row.getFields()) {
      Schema type = meant(field.schema());
      fields.add(
          type.equals(field.schema())
              ? new Schema.Field(field, type)
              : new Schema.Field(
                  field.name(),
                  type,
                  field.doc(),
                  type.isNullable() ? Schema.Field.NULL_DEFAULT_VALUE : null));
    }
    return Schema.createRecord(row.getName(), row.getDoc(), row.getNamespace(), false, fields);
  }

  private static Schema meant(Schema schema) {
    Schema present = ConnectType.present(schema);
    SemanticType semantic = ConnectType.semanticOf(present);
    Schema meant = present;
    if (present.getType() == Schema.Type.ARRAY) {
      meant = Schema.createArray(meant(present.getElementType()));
    } else if (semantic != null && present.getLogicalType() == null) {
      meant = logical(semantic, ConnectType.ofAvro(present).parameters());
    }
    if (meant.equals(present)) {
      return schema;
    }
    return schema.isNullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), meant) : meant;
  }

  private static Schema logical(SemanticType semantic, Map<?, ?> parameters) {
    return switch (semantic) {
      case DATE, ISO_DATE -> on(Schema.Type.INT, LogicalTypes.date());
      case TIME, MICRO_TIME, NANO_TIME, ZONED_TIME ->
          on(Schema.Type.LONG, LogicalTypes.timeMicros());
      case TIMESTAMP -> on(Schema.Type.LONG, LogicalTypes.localTimestampMillis());
      case MICRO_TIMESTAMP -> on(Schema.Type.LONG, LogicalTypes.localTimestampMicros());
      case NANO_TIMESTAMP -> on(Schema.Type.LONG, LogicalTypes.localTimestampNanos());
      case ZONED_TIMESTAMP -> on(Schema.Type.LONG, LogicalTypes.timestampMicros());
      case DECIMAL -> on(Schema.Type.BYTES, decimal(parameters));
      case VARIABLE_DECIMAL -> on(Schema.Type.BYTES, LogicalTypes.bigDecimal());
      case BITS -> Schema.create(Schema.Type.STRING);
    };
  }

  private static LogicalType decimal(Map<?, ?> parameters) {
    int scale = count(parameters.get("scale"), -1);
    int precision = count(parameters.get("connect.decimal.precision"), USUAL_PRECISION);
    return scale < 0 || scale > precision || precision == 0
        ? LogicalTypes.bigDecimal()
        : LogicalTypes.decimal(precision, scale);
  }

  private static int count(@Nullable Object text, int otherwise) {
    return text != null && text.toString().matches("\\d{1,4}")
        ? Integer.parseInt(text.toString())
        : otherwise;
  }

  private static Schema on(Schema.Type type, LogicalType logical) {
    return logical.addToSchema(Schema.create(type));
  }
}
