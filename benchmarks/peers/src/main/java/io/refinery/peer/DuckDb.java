package io.refinery.peer;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/**
 * Runs its argument as SQL, and prints the first row and the cost as JSON. The cost leaves out
 * starting Java and unpacking the driver, which DuckDB's own command would not need.
 */
public final class DuckDb {
  private DuckDb() {}

  public static void main(String[] arguments) throws SQLException {
    ObjectNode report = JsonNodeFactory.instance.objectNode();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      Duration cpuBefore = cpu();
      long start = System.nanoTime();
      boolean hasRows = statement.execute(arguments[0]);
      report.put("seconds", (System.nanoTime() - start) / 1e9);
      report.put("cpu", cpu().minus(cpuBefore).toMillis() / 1e3);
      ResultSet rows = hasRows ? statement.getResultSet() : null;
      if (rows != null && rows.next()) {
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          report.put(rows.getMetaData().getColumnName(column), rows.getString(column));
        }
      }
    }
    System.out.println(report);
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
