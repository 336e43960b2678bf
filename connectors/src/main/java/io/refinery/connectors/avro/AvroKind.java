package io.refinery.connectors.avro;

import io.refinery.contracts.flow.Type;
import java.util.UUID;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;

/** What an Avro type means, once its logical type is taken into account. */
public enum AvroKind {
  NULL(Type.ANY),
  BOOLEAN(Type.BOOLEAN),
  INT(Type.INTEGER),
  LONG(Type.INTEGER),
  FLOAT(Type.DOUBLE),
  DOUBLE(Type.DOUBLE),
  DECIMAL(Type.DECIMAL),
  BIG_DECIMAL(Type.DECIMAL),
  STRING(Type.STRING),
  ENUM(Type.STRING),
  UUID(Type.STRING),
  /** Any value, spelt as JSON. See {@link OwnTypes}. */
  JSON(Type.ANY),
  BYTES(Type.BYTES),
  DATE(Type.DATE),
  TIME(Type.TIME),
  TIMESTAMP(Type.TIMESTAMP),
  /** A reading of a clock in no zone. Like such text in a file, it is taken for UTC. */
  LOCAL_TIMESTAMP(Type.TIMESTAMP),
  ARRAY(Type.LIST),
  MAP(Type.OBJECT),
  RECORD(Type.OBJECT),
  UNION(Type.ANY);

  private final Type type;

  AvroKind(Type type) {
    this.type = type;
  }

  /** The type of the values that it is read as. */
  Type type() {
    return type;
  }

  public static AvroKind of(Schema schema) {
    LogicalType logical = schema.getLogicalType();
    return switch (logical == null ? "" : logical.getName()) {
      case "decimal" -> DECIMAL;
      case "big-decimal" -> BIG_DECIMAL;
      case "uuid" -> UUID;
      case OwnTypes.JSON -> JSON;
      case "date" -> DATE;
      case "time-millis", "time-micros", OwnTypes.TIME_NANOS -> TIME;
      case "timestamp-millis", "timestamp-micros", "timestamp-nanos" -> TIMESTAMP;
      case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
          LOCAL_TIMESTAMP;
      default -> plain(schema.getType());
    };
  }

  private static AvroKind plain(Schema.Type type) {
    return switch (type) {
      case NULL -> NULL;
      case BOOLEAN -> BOOLEAN;
      case INT -> INT;
      case LONG -> LONG;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case STRING -> STRING;
      case ENUM -> ENUM;
      case BYTES, FIXED -> BYTES;
      case ARRAY -> ARRAY;
      case MAP -> MAP;
      case RECORD -> RECORD;
      case UNION -> UNION;
    };
  }
}
