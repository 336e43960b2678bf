import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Prints the seconds that DuckDB's SUMMARIZE takes on a CSV file, and the rows that it counted. */
public final class Summarize {
  public static void main(String[] arguments) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      String file = arguments[0].replace("'", "''");
      long start = System.nanoTime();
      ResultSet columns = statement.executeQuery("SUMMARIZE FROM read_csv('" + file + "')");
      columns.next();
      System.out.println((System.nanoTime() - start) / 1e9 + " " + columns.getLong("count"));
    }
  }
}
