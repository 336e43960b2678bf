package io.refinery.connectors.connection;

/** A place that flows reach by name, so that no flow holds an address or a secret. */
public interface Connection {
  String name();

  Access access();

  /** Where it leads, in words that hold no secret. */
  String description();
}
