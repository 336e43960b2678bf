package io.refinery.connectors.connection;

/** What a connection is for. One for writing can be read too. */
public enum Access {
  READ,
  WRITE
}
