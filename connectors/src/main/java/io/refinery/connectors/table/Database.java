package io.refinery.connectors.table;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.connectors.table.Dialect.Fault;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.UnavailableException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A session with a database, for one thread. Nothing is kept until {@link #commit}. Errors come as
 * {@link UnavailableException} or {@link DataFailure}, in words that hold no secret.
 */
public final class Database implements AutoCloseable {
  private static final String PROBE_END = ") AS refinery_query LIMIT 0";
  private static final Pattern LAST_SEMICOLON =
      Pattern.compile("(?<![;\\s])[;\\s]*+(?<=[;\\s])(?:--[^\\n'\"]*+\\s*+)*+\\z");

  private final JdbcConnection connection;
  private final Access access;
  private final Dialect dialect;
  private final java.sql.Connection jdbc;
  private boolean begun;

  private Database(JdbcConnection connection, Access access) {
    this.connection = connection;
    this.access = access;
    dialect = (Dialect) connection.kind();
    try {
      jdbc = dialect.connect(connection);
    } catch (SQLException e) {
      throw new UnavailableException(
          "%s cannot connect to %s: %s".formatted(this, connection.description(), explain(e)));
    } catch (RuntimeException e) {
      throw new DataRefusal(
          this
              + ": the driver cannot read its URL; check the port and the options, where % is written %25");
    }
  }

  /** A session that the database itself keeps from writing. It lasts for one transaction. */
  public static Database forReading(JdbcConnection connection) {
    return new Database(connection, Access.READ).ready();
  }

  public static Database forWriting(JdbcConnection connection) {
    if (connection.access() == Access.READ) {
      throw new DataRefusal("connection \"" + connection.name() + "\" is only for reading");
    }
    Database database = new Database(connection, Access.WRITE).ready();
    database.commit();
    return database;
  }

  private Database ready() {
    try {
      // At a stricter level, writers of different keys would lock the gaps between each other's.
      if (access == Access.WRITE && dialect.definitionsCommit()) {
        jdbc.setTransactionIsolation(java.sql.Connection.TRANSACTION_READ_COMMITTED);
      }
      jdbc.setAutoCommit(false);
      begin();
      return this;
    } catch (SQLException e) {
      close();
      throw failure(e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The product and its version. To have got this far shows that the connection works. */
  public String version() {
    try {
      return jdbc.getMetaData().getDatabaseProductName()
          + " "
          + jdbc.getMetaData().getDatabaseProductVersion();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Takes a server that says nothing for this long to be away. */
  public void giveUpAfter(Duration silence) {
    try {
      jdbc.setNetworkTimeout(Runnable::run, Math.toIntExact(silence.toMillis()));
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public java.sql.Connection jdbc() {
    return jdbc;
  }

  public String bytesType() {
    return dialect.bytesType();
  }

  public String ownTableOptions() {
    return dialect.ownTableOptions();
  }

  public String quote(String name) {
    return dialect.quote(name);
  }

  public String quote(TableName table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  /** Runs a statement, and says how many rows it matched. */
  public long execute(String sql, Object... parameters) {
    try (Statement statement = run(sql, parameters)) {
      return statement.getLargeUpdateCount();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** The whole of a small result, as text. A null is empty. */
  public List<List<String>> rows(String sql, Object... parameters) {
    try (Statement statement = run(sql, parameters);
        ResultSet result = statement.getResultSet()) {
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(Objects.requireNonNullElse(result.getString(column), ""));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** The first column of {@link #rows}. */
  public List<String> texts(String sql, Object... parameters) {
    return rows(sql, parameters).stream().map(row -> row.get(0)).toList();
  }

  private Statement run(String sql, Object... parameters) throws SQLException {
    if (!begun) {
      begin();
    }
    if (parameters.length == 0) {
      Statement statement = jdbc.createStatement();
      statement.setEscapeProcessing(false);
      statement.execute(sql);
      return statement;
    }
    PreparedStatement statement = jdbc.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    statement.execute();
    return statement;
  }

  public void commit() {
    begun = false;
    try {
      jdbc.commit();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public void rollback() {
    begun = false;
    try {
      jdbc.rollback();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** What to throw for an error of the driver. It has no cause, which could hold a secret. */
  public DataFailure failure(SQLException error) {
    return faultOf(error) == Fault.OUTAGE
        ? new UnavailableException(this + ": the database is not available: " + explain(error))
        : new DataFailure(this + ": " + explain(error));
  }

  /** Undoes what was not committed. */
  @Override
  public void close() {
    try {
      jdbc.close();
    } catch (SQLException ignored) {
      // The server ends a session that it has lost.
    }
  }

  /** Closes without first reading the rest of a result. */
  void abandon() {
    try {
      jdbc.abort(Runnable::run);
    } catch (SQLException e) {
      close();
    }
  }

  Dialect dialect() {
    return dialect;
  }

  /** Applies the settings that Refinery's statements count on, to the current transaction. */
  void begin() {
    begun = true;
    dialect.begin(access).forEach(this::execute);
  }

  List<String> ask(Dialect.Question question, Object... parameters) {
    return texts(dialect.sql(question), parameters);
  }

  List<List<String>> askAbout(TableName table, Dialect.Question question) {
    return rows(dialect.sql(question), table.schema(), table.name());
  }

  /** A column of a query's result. */
  record ResultColumn(String name, SqlType type) {}

  /** The query without the semicolon that people end it with. */
  static String bare(String query) {
    return LAST_SEMICOLON.matcher(query).replaceFirst("");
  }

  /** The columns of a query, which is refused unless it is one that can stand inside another. */
  List<ResultColumn> describe(String query, String subject) {
    String probe = "SELECT * FROM (" + query + "\n" + PROBE_END;
    try {
      if (!dialect.isOneStatement(probe)) {
        throw new DataRefusal(this + ": " + subject + " must be one SELECT statement");
      }
      try (Statement statement = run(probe)) {
        ResultSetMetaData result = statement.getResultSet().getMetaData();
        List<ResultColumn> columns = new ArrayList<>();
        for (int at = 1; at <= result.getColumnCount(); at++) {
          columns.add(new ResultColumn(result.getColumnLabel(at), dialect.typeOf(result, at)));
        }
        return columns;
      }
    } catch (SQLException e) {
      throw faultOf(e) == Fault.OUTAGE
          ? failure(e)
          : new DataRefusal(
              this
                  + ": "
                  + subject
                  + " cannot be read: "
                  + explain(e).replace(" " + PROBE_END, ""));
    }
  }

  Fault faultOf(SQLException error) {
    return dialect.faultOf(original(error));
  }

  String explain(SQLException error) {
    return connection.withoutSecrets(dialect.explain(original(error))).replaceAll("\\s+", " ");
  }

  /** A batch wraps the database's error. */
  private static SQLException original(SQLException error) {
    return error instanceof java.sql.BatchUpdateException
            && error.getCause() instanceof SQLException cause
        ? original(cause)
        : error;
  }

  @Override
  public String toString() {
    return "connection \"" + connection.name() + "\"";
  }
}
