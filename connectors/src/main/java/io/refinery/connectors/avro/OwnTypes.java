package io.refinery.connectors.avro;

import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;

/**
 * Parquet's types that Avro lacks. They serve only in memory: Avro's parser does not know them, so
 * they never come from a registry or a file.
 */
public final class OwnTypes {
  static final String JSON = "refinery-json";
  static final String TIME_NANOS = "time-nanos";

  private OwnTypes() {}

  public static Schema json() {
    return new LogicalType(JSON).addToSchema(Schema.create(Schema.Type.STRING));
  }

  public static Schema timeNanos() {
    return new LogicalType(TIME_NANOS).addToSchema(Schema.create(Schema.Type.LONG));
  }

  static boolean occurIn(Schema schema) {
    String text = schema.toString();
    return Stream.of(JSON, TIME_NANOS).anyMatch(name -> text.contains("\"logicalType\":\"" + name));
  }
}
