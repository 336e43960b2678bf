package io.refinery.connectors;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Values;

/** Why a flow cannot write to a schema, and what to do about it. */
public record SchemaObjection(String message, String fix) {
  public static SchemaObjection lacking(String field) {
    return new SchemaObjection(
        "it requires the field " + Values.quote(field) + ", which the flow does not give",
        "make that column, or declare it under the source's columns");
  }

  public static SchemaObjection mistyped(String field, String held, Type given) {
    return new SchemaObjection(
        "its field %s is %s, but the flow gives %s"
            .formatted(Values.quote(field), held, Values.describe(given)),
        "convert the column, or write to another topic");
  }
}
