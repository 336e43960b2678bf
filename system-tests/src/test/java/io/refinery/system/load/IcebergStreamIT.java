package io.refinery.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.Up;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.Installation;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Orders stream into Iceberg while its worker is killed, and Iceberg's own reader looks for them.
 */
@Tag("long")
class IcebergStreamIT {
  private static final int RECORDS = Integer.getInteger("records", 200_000);
  private static final int CUSTOMERS = 5_000;
  private static final int PARTITIONS = 3;
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final String FLOW =
      """
      name: orders
      source: {topic: orders, columns: {id: integer, customer: integer, placed: timestamp}}
      steps:
        - {op: formula, column: total, expression: qty * price}
      targets:
        - {connection: lake, table: sales.orders, partition_by: [day(placed), "bucket(2, id)"], roll: 1s}
        - {connection: lake, table: sales.latest, mode: upsert, keys: [customer], partition_by: [qty], roll: 3s}
      """;

  @TempDir Path folder;

  @Test
  void eachOrderArrivesOnceThroughTwoKillsAnOutageAndSnapshotExpiry() throws Exception {
    TestDatabase database = TestDatabase.postgreSql();
    Installation refinery =
        Built.in(folder).with("REFINERY_SECRET_LAKE=" + DatabaseServer.PASSWORD);
    try (Up up = new Up(refinery, "up", "--no-profiles");
        JdbcCatalog catalog = new JdbcCatalog()) {
      catalog.setConf(new Configuration());
      Map<String, String> settings = Map.of("uri", database.url(), "warehouse", folder.toString());
      catalog.initialize("iceberg", settings);
      String url = "iceberg:" + database.url().replaceFirst("&password=[^&]*", "&warehouse=lake");
      refinery.ask("connection", "create", "lake", url, "--secret=lake", "--access=write");
      up.kafka().create("orders", PARTITIONS, Map.of());
      up.publish("orders", FLOW);

      List<String> faults = List.of("worker", "expiry and worker", "catalog", "none");
      for (int part = 0; part < faults.size(); part++) {
        long first = (long) RECORDS * part / faults.size();
        long end = (long) RECORDS * (part + 1) / faults.size();
        Future<?> load = up.inBackground("orders", () -> send(up, first, end));
        up.await("more rows in the table", () -> rows(catalog) > first);
        if (faults.get(part).startsWith("expiry")) {
          Table table = orders(catalog);
          table.newAppend().commit();
          table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        }
        if (faults.get(part).endsWith("worker")) {
          up.kill("connect");
          Servers.report("killed the worker at " + rows(catalog) + " rows, on the way to " + end);
        } else if (faults.get(part).equals("catalog")) {
          catalog.close();
          database.server().stop();
          JsonNode status =
              up.awaitStatus(
                  "orders",
                  "to miss its catalog",
                  now -> now.path("error").asText().contains("connection \"lake\""));
          database.server().start();
          catalog.initialize("iceberg", settings);
          assertThat(status.path("state").asText()).isEqualTo("waiting");
          Servers.report("without its catalog: " + status.path("error").asText());
        }
        load.get();
        assertThat(up.awaitSettled("orders", end)).isEqualTo(Counts.settled(end, 0, 0));
      }

      assertEachOrderOnce(orders(catalog));
      assertThat(ids(catalog.loadTable(TableIdentifier.of("sales", "latest"))))
          .isEqualTo(LongStream.range(Math.max(0, RECORDS - CUSTOMERS), RECORDS).boxed().toList());

      Files.writeString(
          folder.resolve("copy.yaml"),
          """
          name: copy
          flow:
            name: copy
            source: {connection: lake, table: sales.orders}
            targets: [{connection: lake, table: sales.copy, mode: overwrite, partition_by: [month(placed)]}]
          """);
      refinery.ask("job", "save", "copy.yaml");
      refinery.ask("job", "run", "copy");
      assertEachOrderOnce(catalog.loadTable(TableIdentifier.of("sales", "copy")));
    }
  }

  /** A customer's orders share a partition, so the last one is the latest. */
  private static void send(Up up, long first, long end) {
    up.kafka()
        .send(
            LongStream.range(first, end)
                .mapToObj(
                    id -> {
                      // Each part takes 15 seconds, so that a fault comes in the midst of it.
                      LockSupport.parkNanos(
                          id % 50 == 0 ? 50 * 15_000_000_000L / (end - first) : 0);
                      String json =
                          "{\"id\":%d,\"customer\":%d,\"placed\":\"%s\",\"qty\":%d,\"price\":2.50}"
                              .formatted(id, id % CUSTOMERS, placed(id), id % 3 + 1);
                      return new ProducerRecord<>("orders", "" + id % CUSTOMERS, json);
                    }));
  }

  private static Instant placed(long id) {
    return START.plusSeconds(3 * id);
  }

  private static Table orders(Catalog catalog) {
    return catalog.loadTable(TableIdentifier.of("sales", "orders"));
  }

  private static long rows(Catalog catalog) {
    return catalog.tableExists(TableIdentifier.of("sales", "orders"))
        ? Long.parseLong(orders(catalog).currentSnapshot().summary().get("total-records"))
        : 0;
  }

  private static List<Long> ids(Table table) throws IOException {
    List<Long> ids = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      for (Record order : records) {
        long id = (Long) order.getField("id");
        assertThat(order.getField("placed")).isEqualTo(placed(id).atOffset(ZoneOffset.UTC));
        assertThat((BigDecimal) order.getField("total"))
            .isEqualByComparingTo(BigDecimal.valueOf(25 * (id % 3 + 1), 1));
        ids.add(id);
      }
    }
    return ids.stream().sorted().toList();
  }

  private static void assertEachOrderOnce(Table table) throws IOException {
    List<Long> ids = ids(table);
    long distinct = ids.stream().distinct().count();
    Servers.report(
        "%s has %d rows of %d orders in %s files, after %d commits"
            .formatted(
                table.name(),
                ids.size(),
                distinct,
                table.currentSnapshot().summary().get("total-data-files"),
                table.currentSnapshot().sequenceNumber()));
    assertThat(table.spec().isPartitioned()).isTrue();
    assertThat(ids.equals(LongStream.range(0, RECORDS).boxed().toList()))
        .as("each order once")
        .isTrue();
  }
}
