package io.refinery.connectors.connection;

/** A connection that leads to tables, by JDBC or otherwise. */
public interface TableConnection extends Connection {
  /** What two connections have in common if their tables of one schema and name are the same. */
  String scope();

  /** The schema of a table that names none, as far as the URL tells. */
  String defaultSchema();
}
