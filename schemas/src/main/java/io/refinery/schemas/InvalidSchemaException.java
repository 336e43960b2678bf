package io.refinery.schemas;

/** A text that is no schema of its type, or that refers to what it was not given. */
public final class InvalidSchemaException extends RuntimeException {
  private final String reason;

  public InvalidSchemaException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
