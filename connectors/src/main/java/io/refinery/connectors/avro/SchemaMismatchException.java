package io.refinery.connectors.avro;

import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are not what their schema says, or a value that a schema cannot hold. It leaves this
 * package only as a value.
 */
final class SchemaMismatchException extends RuntimeException {
  private final String reason;
  private String path = "";

  SchemaMismatchException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  static SchemaMismatchException of(@Nullable Object value, String fault) {
    return new SchemaMismatchException(Failure.of(value, fault).reason());
  }

  static SchemaMismatchException against(Object value, Schema schema) {
    return of(value, "does not fit the target's " + AvroTypes.describe(schema));
  }

  /** Adds a step, such as {@code .city} or {@code [2]}, to the front of the place. */
  SchemaMismatchException inside(String step) {
    path = step + path;
    return this;
  }

  /** The reason, with the place where that lies inside a column. */
  String explain(String column) {
    return path.isEmpty() ? reason : "at " + Values.quote(column + path) + ", " + reason;
  }
}
