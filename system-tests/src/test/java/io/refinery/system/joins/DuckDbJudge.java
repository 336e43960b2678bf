package io.refinery.system.joins;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.RecordId;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Works out in SQL what the shop's flow must write, and compares that with what it did write. */
final class DuckDbJudge implements AutoCloseable {
  static final List<String> TARGETS = List.of("unpaid", "large", "paid");

  private static final String EXPECTED =
      """
      CREATE TABLE expected AS
      WITH joined AS (
        SELECT id, amount, coalesce(payment, -1) AS payment
        FROM orders LEFT JOIN payments ON id = for_order AND paid BETWEEN placed AND placed + 60000)
      SELECT 'unpaid' AS target, * FROM joined WHERE payment < 0
      UNION ALL SELECT 'large', * FROM joined WHERE payment >= 0 AND amount > 1000
      UNION ALL SELECT 'paid', * FROM joined WHERE payment >= 0""";

  private final DuckDBConnection database;
  private final List<Written> written = new ArrayList<>();

  private record Written(String target, long id, int amount, long payment) {}

  DuckDbJudge() throws SQLException {
    database = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    execute("CREATE TABLE orders (id BIGINT, amount INTEGER, placed BIGINT)");
    execute("CREATE TABLE payments (payment BIGINT, for_order BIGINT, paid BIGINT)");
    execute("CREATE TABLE written (target VARCHAR, id BIGINT, amount INTEGER, payment BIGINT)");
  }

  synchronized void see(String target, JsonNode row) {
    written.add(
        new Written(
            target,
            row.required("id").asLong(),
            row.required("amount").asInt(),
            row.path("payment").asLong(-1)));
  }

  /** Takes how many records each partition of the two topics was given. */
  synchronized void expect(int[] orders, int[] payments) throws SQLException {
    try (DuckDBAppender rows = database.createAppender("written")) {
      for (Written row : written) {
        rows.beginRow()
            .append(row.target)
            .append(row.id)
            .append(row.amount)
            .append(row.payment)
            .endRow();
      }
    }
    try (DuckDBAppender rows = database.createAppender("orders")) {
      for (RecordId id : idsOf(orders)) {
        Shop.Order order = Shop.Order.at(id);
        rows.beginRow()
            .append(order.id())
            .append(order.amount())
            .append(order.placed().toEpochMilli())
            .endRow();
      }
    }
    try (DuckDBAppender rows = database.createAppender("payments")) {
      for (RecordId id : idsOf(payments)) {
        Shop.Payment payment = Shop.Payment.at(id);
        rows.beginRow()
            .append(payment.payment())
            .append(payment.order())
            .append(payment.paid().toEpochMilli())
            .endRow();
      }
    }
    execute(EXPECTED);
  }

  List<String> expectedCounts() throws SQLException {
    return query("SELECT target || ' ' || count(*) FROM expected GROUP BY target ORDER BY target");
  }

  /** The first few rows that are lost, or written too often. */
  List<String> differences() throws SQLException {
    return query(
        """
        (SELECT 'lost ' || d::VARCHAR FROM (FROM expected EXCEPT ALL FROM written) d LIMIT 10)
        UNION ALL (SELECT 'extra ' || d::VARCHAR FROM (FROM written EXCEPT ALL FROM expected) d LIMIT 10)""");
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  private static Iterable<RecordId> idsOf(int[] counts) {
    return () ->
        IntStream.range(0, counts.length)
            .boxed()
            .flatMap(
                part -> IntStream.range(0, counts[part]).mapToObj(seq -> new RecordId(part, seq)))
            .iterator();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  private List<String> query(String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        lines.add(rows.getString(1));
      }
    }
    return lines;
  }
}
