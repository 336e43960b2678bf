package io.refinery.testing;

import io.refinery.testing.DatabaseServer.Product;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A new, empty database on a server that all the tests of a JVM share. A test that asks for one is
 * skipped where the server is not installed, and fails instead under {@code CI=true}.
 */
public record TestDatabase(DatabaseServer server, String name) {
  private static final Map<Product, DatabaseServer> SERVERS = new EnumMap<>(Product.class);
  private static int made;

  public static TestDatabase postgreSql() {
    return of(Product.POSTGRESQL);
  }

  public static TestDatabase mariaDb() {
    return of(Product.MARIADB);
  }

  public static synchronized TestDatabase of(Product product) {
    Needs.that(
        product.isInstalled(),
        product == Product.POSTGRESQL ? "PostgreSQL (postgresql)" : "MariaDB (mariadb-server)");
    DatabaseServer server = SERVERS.computeIfAbsent(product, DatabaseServer::of);
    String name = "trial" + ++made;
    run(
        server.url(),
        "CREATE DATABASE " + name + (product == Product.MARIADB ? " CHARACTER SET utf8mb4" : ""));
    return new TestDatabase(server, name);
  }

  public String url() {
    return server.url(name);
  }

  /** Runs statements in one session. Names go in double quotes on both databases. */
  public void execute(String... statements) {
    run(url(), statements);
  }

  /** The rows of a query, each as its values with | between them. A null is {@code NULL}. */
  public List<String> rows(String query) {
    return run(url(), query);
  }

  private static List<String> run(String url, String... statements) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(
          url.startsWith("jdbc:mariadb")
              ? "SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES', time_zone = '+00:00'"
              : "SET TIME ZONE 'UTC'");
      List<String> rows = new ArrayList<>();
      for (String sql : statements) {
        if (statement.execute(sql)) {
          collect(statement.getResultSet(), rows);
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void collect(ResultSet result, List<String> rows) throws SQLException {
    while (result.next()) {
      List<String> values = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        values.add(Objects.requireNonNullElse(result.getString(column), "NULL"));
      }
      rows.add(String.join("|", values));
    }
  }
}
