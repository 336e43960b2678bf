package io.refinery.connectors;

import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are not what their schema says, or a value that a schema cannot hold. Readers and
 * writers hand it on only as a value.
 */
public final class SchemaMismatchException extends RuntimeException {
  public static final String NO_SUCH_FIELD = "the target's schema has no such field";

  private final String reason;
  private String path = "";

  public SchemaMismatchException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public static SchemaMismatchException of(@Nullable Object value, String fault) {
    return new SchemaMismatchException(Failure.of(value, fault).reason());
  }

  /** Adds a step, such as {@code .city} or {@code [2]}, to the front of the place. */
  public SchemaMismatchException inside(String step) {
    path = step + path;
    return this;
  }

  /** The reason, with the place where that lies inside a column. */
  public String explain(String column) {
    return path.isEmpty() ? reason : "at " + Values.quote(column + path) + ", " + reason;
  }
}
