package io.refinery.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.local.orders.Order;
import io.refinery.local.orders.Order.RecordResult;
import io.refinery.local.orders.Orders;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.Up;
import io.refinery.testing.TestDatabase;
import io.refinery.testing.TestTopics;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A steady stream of untidy orders, while their flow is edited or its sinks are disturbed. */
@Tag("long")
class OrdersIT {
  private static final int RECORDS = Integer.getInteger("records", 200_000);
  private static final int EDITS = 10;
  private static final String FLOW =
      """
      name: orders
      source: {topic: orders}
      steps:
        - {op: convert, column: qty, to: integer}
        - {op: convert, column: price, to: decimal, decimal_mark: ","}
        - {op: filter, drop: "status == 'CANCELLED'"}
        - {op: formula, column: cents, expression: qty * price * 100}
        - {op: convert, column: cents, to: integer}
        - {op: validate, column: product, dataset: products, ignore_case: true}
        - {op: formula, column: edit, expression: "%d"}
      targets: [{topic: orders.clean}%s]
      """;
  private static final String SINKS =
      ", {connection: warehouse, table: orders}, {file: orders.parquet, roll: 1s}";

  @TempDir Path folder;
  private final Orders generator = new Orders(List.of("Anchor", "Winch"), 1);
  private final List<Order> sent = new ArrayList<>();
  private volatile boolean sending = true;
  private Up up;

  @AfterEach
  void stop() {
    if (up != null) {
      up.close();
    }
  }

  @Test
  void anEditFromAnyProducerTakesOverWithinASecond() throws Exception {
    start();
    Future<?> load = send(LongStream.iterate(0, id -> sending, id -> id + 1), RECORDS / 100);
    for (int edit = 0; edit <= EDITS; edit++) {
      String flow = FLOW.formatted(edit, "");
      up.kafka().send(Stream.of(new ProducerRecord<>("refinery.flows", "orders", flow)));
      int version = edit + 1;
      up.await("the verdict", () -> up.get("flows").at("/0/version").asInt() == version);
      long before = up.counts("orders").out();
      up.awaitStatus("orders", "to go on", now -> Counts.of(now).out() > before + RECORDS / 100);
    }
    sending = false;
    load.get();
    assertEachOrderOnceInTheTopic();

    // A record keeps its timestamp, so the last one of a version says how long that version ran.
    Map<Integer, Long> last = new TreeMap<>();
    up.kafka()
        .readCommitted(
            "orders.clean",
            each ->
                last.put(
                    Integer.valueOf(TestTopics.header(each, "refinery.version")),
                    each.timestamp()));
    List<Long> delays = new ArrayList<>();
    up.kafka()
        .readCommitted(
            "refinery.flow-status",
            each -> {
              JsonNode news = Http.json(each.value());
              int version = news.path("version").asInt();
              if (each.key().equals("orders")
                  && version > 1
                  && news.path("verdict").asText().equals("accepted")) {
                delays.add(last.get(version - 1) - each.timestamp());
              }
            });
    Servers.report("milliseconds from each acceptance to the old version's last order: " + delays);
    assertThat(delays)
        .hasSize(EDITS)
        .allMatch(millis -> millis < 1_000 * Long.getLong("seconds", 1));
  }

  @Test
  void aTableAndFilesGetEachOrderOnceThroughKillsAndAnOutage() throws Exception {
    TestDatabase database = TestDatabase.postgreSql();
    start("REFINERY_CONNECTION_WAREHOUSE=" + database.url());
    long quarter = RECORDS / 4;
    for (String fault : List.of("none", "worker", "database", "worker")) {
      long first = sent.size();
      Future<?> load = send(LongStream.range(first, first + quarter), quarter / 4);
      if (first == 0) {
        up.await("some orders", () -> !up.kafka().values("orders").isEmpty());
        up.publish("orders", FLOW.formatted(0, SINKS));
      } else {
        String newer = "select 1 from orders where id >= " + first + " limit 1";
        up.await("more rows in the table", () -> !database.rows(newer).isEmpty());
      }
      if (fault.equals("worker")) {
        up.kill("connect");
      } else if (fault.equals("database")) {
        database.server().stop();
        JsonNode status =
            up.awaitStatus(
                "orders",
                "to miss its table",
                now -> now.path("error").asText().contains("table orders"));
        database.server().start();
        assertThat(status.path("state").asText()).isEqualTo("waiting");
      }
      load.get();
      up.awaitSettled("orders", sent.size());
      up.awaitStatus(
          "orders",
          "to run",
          now -> now.findValuesAsText("state").stream().allMatch("running"::equals));
    }

    assertEachOrderOnceInTheTopic();
    String query = "select concat(id, ' ', cents) from %s order by id";
    assertThat(database.rows(query.formatted("orders"))).isEqualTo(answer());
    Path files = folder.resolve(".refinery/workspace/orders.parquet/*.parquet");
    assertThat(duckDb(query.formatted("read_parquet('" + files + "', union_by_name = true)")))
        .isEqualTo(answer());
  }

  private void start(String... variables) throws Exception {
    up = new Up(Built.in(folder).with(variables), "up", "--no-profiles");
    up.kafka().create("orders", 1, Map.of());
    up.ask("PUT", "datasets/products?file=products.csv", "product\nAnchor\nWinch\n");
  }

  private Future<?> send(LongStream ids, long perSecond) {
    Stream<String> values =
        ids.mapToObj(
            id -> {
              // Paces the load.
              LockSupport.parkNanos(id % 50 == 0 ? 50 * 1_000_000_000L / perSecond : 0);
              sent.add(generator.next(id, Instant.EPOCH));
              return sent.get(sent.size() - 1).json();
            });
    return up.inBackground("orders", () -> up.kafka().send("orders", 1, values));
  }

  private void assertEachOrderOnceInTheTopic() {
    assertThat(up.awaitSettled("orders", sent.size()))
        .isEqualTo(
            Counts.settled(
                count(RecordResult.OUT),
                count(RecordResult.FILTERED),
                count(RecordResult.REJECTED)));
    assertThat(up.kafka().values("orders.clean").stream().map(Http::json))
        .map(row -> row.path("id") + " " + row.path("cents"))
        .isEqualTo(answer());
    assertThat(up.kafka().values("refinery.rejects.orders"))
        .hasSize((int) count(RecordResult.REJECTED));
  }

  private List<String> answer() {
    return sent.stream()
        .filter(order -> order.result() == RecordResult.OUT)
        .map(order -> order.id() + " " + order.totalCents())
        .toList();
  }

  private long count(RecordResult result) {
    return sent.stream().filter(order -> order.result() == result).count();
  }

  private static List<String> duckDb(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(result.getString(1));
      }
      return rows;
    }
  }
}
