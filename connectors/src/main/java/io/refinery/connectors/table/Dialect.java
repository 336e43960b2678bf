package io.refinery.connectors.table;

import static java.util.stream.Collectors.joining;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.DatabaseKind;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.connection.TableConnection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that differs between the databases that are reached by JDBC. */
interface Dialect extends DatabaseKind {
  /** Who is to blame for an error. */
  enum Fault {
    ROW,
    OUTAGE,
    OTHER
  }

  /** Questions about what a database holds. Those about a table take its schema and its name. */
  enum Question {
    /** Text that is the same only for connections that see the same tables. */
    IDENTITY,
    /** The most bytes that the values of one row may have. */
    LARGEST_ROW,
    SCHEMAS,
    /** The schemas that a bare name is looked for in. A new table goes in the first. */
    SEARCH_PATH,
    /** The tables and views of a schema. */
    TABLES,
    /** For each column: name, declared type, nullable, has a default, generated, comment. */
    COLUMNS,
    /** The columns that an index starts with. */
    INDEXED,
    /** Other tables with a foreign key to it, and whether deleting a row changes theirs. */
    DEPENDENTS,
    /** What it is, if that is something whose changes cannot be undone. */
    IRREVERSIBLE
  }

  @Override
  default TableConnection connection(
      String name, Access access, String url, @Nullable String secret) {
    return new JdbcConnection(name, access, url, secret);
  }

  /** The schemas that hold the database's own tables. */
  Set<String> systemSchemas();

  /** The type of a column of bytes. */
  String bytesType();

  /**
   * What follows the columns of a sink's own table, so that it has transactions and takes any text.
   */
  String ownTableOptions();

  /** Connects with the settings that exact values depend on, whatever the URL says of them. */
  java.sql.Connection connect(JdbcConnection connection) throws SQLException;

  /** The statements that start a transaction. */
  List<String> begin(Access access);

  String sql(Question question);

  String quote(String name);

  /** Whether a table or a column can have exactly this name. */
  boolean allowsName(String name);

  /** Whether a change to a table's definition commits the transaction. */
  boolean definitionsCommit();

  /** The statements that create a table. {@code keys} are among the columns. */
  List<String> create(
      String table, List<NewColumn> columns, List<String> keys, @Nullable String description);

  List<String> add(String table, NewColumn column);

  SqlType typeOf(ResultSetMetaData result, int column) throws SQLException;

  /** Whether the driver would send the text as one statement. */
  boolean isOneStatement(String sql) throws SQLException;

  /** Runs a query whose rows are fetched a few at a time. */
  ResultSet stream(java.sql.Connection jdbc, String query, int firstRows) throws SQLException;

  /** A cell as null, as bytes, or as text that {@link SqlValues} reads. */
  @Nullable Object read(ResultSet row, int column, SqlType type) throws SQLException;

  /** Sets a parameter to a value that {@link ColumnCoercion} made. */
  void bind(PreparedStatement statement, int parameter, @Nullable Object value) throws SQLException;

  /** The tables behind a query, which is all that this transaction has read. Views are opened. */
  Set<TableName> tablesBehind(Database database, String query);

  Fault faultOf(SQLException error);

  /** The database's own words, without the driver's additions. */
  String explain(SQLException error);

  /** The classes of SQLSTATE that the standard gives to bad data and to lost connections. */
  static Fault standardFault(String state) {
    if (state.matches("(22|23|27|44|45).*")) {
      return Fault.ROW;
    }
    return state.matches("(08|40).*|25006") ? Fault.OUTAGE : Fault.OTHER;
  }

  static String withOptions(String url, String options) {
    return url + (url.contains("?") ? "&" : "?") + options;
  }

  /** Text in quotes, where a backslash escapes. */
  static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "") + "'";
  }

  /** The list of columns and keys in a CREATE TABLE. */
  default String elements(Stream<String> columns, List<String> keys) {
    String key = keys.stream().map(this::quote).collect(joining(", ", ", PRIMARY KEY (", ")"));
    return columns.collect(joining(", ", " (", (keys.isEmpty() ? "" : key) + ")"));
  }
}
