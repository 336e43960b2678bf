package io.refinery.system.changes;

import static io.refinery.system.harness.Servers.report;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Up;
import io.refinery.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.connect.source.SourceRecord;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two tables get the same random changes. One is followed as the guide says, word for word, and the
 * other in Avro with the default replica identity.
 */
@Tag("long")
class DebeziumIT {
  private static final int CHANGES = Integer.getInteger("records", 100_000);
  private static final int PARTITIONS = Integer.getInteger("partitions", 3);
  private static final long SEED = Long.getLong("seed", 1);
  private static final int ROWS_OF_SNAPSHOT = 1_000;
  private static final int PER_TRANSACTION = 20;
  private static final String RECIPE = "A cleaned copy of a table";

  /** A busy machine can take longer over a commit than a flow works between two by default. */
  private static final String FEW_COMMITS = "REFINERY_KAFKA_COMMIT_INTERVAL_MS=2000";

  private static final String ACCOUNTS =
      """
      name: accounts
      source: {topic: shop.public.accounts, format: avro, envelope: debezium}
      steps:
        - {op: drop, column: notes}
        - {op: trim, columns: [code, name]}
        - {op: change_case, column: code, to: lower}
        - {op: formula, column: cents, expression: balance * 100}
        - {op: convert, column: cents, to: integer}
        - {op: filter, keep: cents > 0}
      targets:
        - {connection: warehouse, table: accounts, mode: upsert, keys: [id], filtered: delete}
      """;

  @TempDir Path folder;
  private final TestDatabase shop = TestDatabase.postgreSql();
  private final TestDatabase warehouse = TestDatabase.postgreSql();
  private final RandomChanges changes = new RandomChanges(SEED);
  private final AtomicLong customerEvents = new AtomicLong();
  private final AtomicLong accountEvents = new AtomicLong();
  private Up up;

  @Test
  void tablesCleanedFromDebeziumEqualTheSameCleaningInSqlThroughThreeKills() throws Exception {
    shop.execute(
        Guide.block(RECIPE, "sql"),
        "CREATE TABLE accounts (LIKE customers INCLUDING ALL)",
        Capture.MARKS,
        Capture.mark("snapshot"));
    apply(Stream.generate(changes::insert).limit(ROWS_OF_SNAPSHOT).toList());
    Map<String, String> recipe = Guide.settings(RECIPE);
    Map<String, String> ofAccounts = Guide.settings(RECIPE);
    ofAccounts.put("table.include.list", "public.accounts");

    try (Up started =
            new Up(
                Built.briefly(folder)
                    .with("REFINERY_CONNECTION_WAREHOUSE=" + warehouse.url(), FEW_COMMITS),
                "up",
                "--no-profiles");
        KafkaProducer<byte[], byte[]> producer = producer(started)) {
      up = started;
      up.kafka().create("shop.public.customers", PARTITIONS, Map.of());
      up.kafka().create("shop.public.accounts", PARTITIONS, Map.of());
      try (Capture customers =
              new Capture(shop, recipe, sender(producer, Converters.json(recipe), customerEvents));
          Capture accounts =
              new Capture(
                  shop,
                  ofAccounts,
                  sender(producer, Converters.avro(this::register), accountEvents))) {
        up.await("the snapshots", () -> customerEvents.get() > 0 && accountEvents.get() > 0);
        up.publish("customers", Guide.block(RECIPE, "yaml"));
        up.publish("accounts", ACCOUNTS);
        changeAndKill();
        shop.execute(Capture.mark("end"));
        up.await("Debezium", () -> customers.hasPassed("end") && accounts.hasPassed("end"));
      }
      report("the snapshot's rows and the changes: " + changes.made());

      assertEqual(
          "customers",
          customerEvents.get(),
          "SELECT id, trim(code), trim(name), balance, born, seen, md5(notes) FROM customers WHERE active",
          "SELECT id, code, name, balance, born, seen, md5(notes) FROM customers");
      assertEqual(
          "accounts",
          accountEvents.get(),
          "SELECT id, lower(trim(code)), trim(name), active, (balance * 100)::bigint, born, seen FROM accounts WHERE balance > 0",
          "SELECT id, code, name, active, cents, born, seen FROM accounts");
    }
  }

  /** Each kill comes while the sinks are writing a quarter of the changes. */
  private void changeAndKill() throws Exception {
    for (String victim : List.of("", "service", "connect", "service")) {
      boolean truncates = victim.equals("connect") || victim.isEmpty();
      String newest = "SELECT max(id) FROM customers";
      long wanted = Long.parseLong(shop.rows(newest).get(0)) + CHANGES / 50;
      Future<?> load = up.inBackground("changes", () -> change(CHANGES / 4, truncates));
      up.awaitStatus(
          "customers",
          "to write newer rows",
          status ->
              !warehouse.rows("SELECT 1 FROM pg_tables WHERE tablename = 'customers'").isEmpty()
                  && !warehouse.rows("SELECT 1 FROM customers WHERE id > " + wanted).isEmpty());
      if (!victim.isEmpty()) {
        long read = up.counts("customers").in();
        up.kill(victim);
        report("killed %s with %d of %d events read".formatted(victim, read, customerEvents.get()));
      }
      load.get();
    }
  }

  private void change(int count, boolean truncates) {
    List<String> statements = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      statements.add(truncates && n == count * 2 / 3 ? changes.truncate() : changes.next());
    }
    apply(statements);
  }

  private void apply(List<String> statements) {
    List<String> transactions = new ArrayList<>();
    for (int from = 0; from < statements.size(); from += PER_TRANSACTION) {
      String some =
          String.join(
              ";", statements.subList(from, Math.min(statements.size(), from + PER_TRANSACTION)));
      transactions.add(
          some.replace("TABLE_", "customers") + ";" + some.replace("TABLE_", "accounts"));
    }
    shop.execute(transactions.toArray(String[]::new));
  }

  private void assertEqual(String flow, long events, String cleaning, String copy) {
    Counts counts = up.awaitSettled(flow, events);
    List<String> expected = shop.rows(cleaning + " ORDER BY id");
    try {
      // A row that changes tasks is counted a commit before it reaches its sink.
      up.await(flow, () -> warehouse.rows(copy + " ORDER BY id").equals(expected));
    } catch (ConditionTimeoutException e) {
      assertThat(warehouse.rows(copy)).as("%s", counts).hasSameElementsAs(expected);
      throw e;
    }
    report("%s: %d events, %s, %d rows equal".formatted(flow, events, counts, expected.size()));
    assertThat(expected).isNotEmpty();
    assertThat(counts.in()).isEqualTo(events);
    assertThat(counts.rejected()).isZero();
  }

  /** Now and then a batch is sent twice, as it is after a crash of Debezium's worker. */
  private static Consumer<List<SourceRecord>> sender(
      KafkaProducer<byte[], byte[]> producer, Converters converters, AtomicLong sent) {
    Random random = new Random(SEED);
    return batch -> {
      List<Future<RecordMetadata>> receipts = new ArrayList<>();
      for (int times = random.nextInt(20) == 0 ? 2 : 1; times > 0; times--) {
        batch.forEach(record -> receipts.add(producer.send(converters.convert(record))));
      }
      try {
        for (Future<RecordMetadata> receipt : receipts) {
          receipt.get();
        }
      } catch (InterruptedException | ExecutionException e) {
        throw new IllegalStateException(e);
      }
      sent.addAndGet(receipts.size());
    };
  }

  private static KafkaProducer<byte[], byte[]> producer(Up up) {
    return new KafkaProducer<>(
        Map.of(
            "bootstrap.servers",
            up.bootstrap(),
            "batch.size",
            256 << 10,
            "compression.type",
            "lz4",
            "max.in.flight.requests.per.connection",
            1),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  private int register(String subject, Schema schema) {
    String url = up.registryUrl() + "/subjects/" + subject + "/versions";
    return Http.call("POST", url, Map.of("schema", schema.toString())).body().get("id").asInt();
  }
}
