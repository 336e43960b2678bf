package io.refinery.connectors;

/** A source or target cannot be used as it is. The message says where, what and what to do. */
public final class DataRefusal extends RuntimeException {
  public DataRefusal(String message) {
    super(message, null, false, false);
  }
}
