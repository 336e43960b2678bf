package io.refinery.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.local.orders.Order;
import io.refinery.local.orders.Order.RecordResult;
import io.refinery.local.orders.Orders;
import io.refinery.system.harness.Built;
import io.refinery.testing.Cluster;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int PARTITIONS = 2;
  private static final String FLOW =
      """
      name: clean
      source: {topic: orders, format: json}
      steps:
        - {op: convert, column: qty, to: integer}
        - {op: filter, drop: "status == 'CANCELLED'"}
        - {op: validate, column: product, dataset: products, ignore_case: true}
        - {op: formula, column: edit, expression: "%d"}
      targets:
        - {topic: orders.clean}
      """;

  @TempDir Path folder;
  private final List<Order> sent = new ArrayList<>();
  private volatile boolean sending = true;
  private Installation refinery;
  private Running up;
  private int version;

  @AfterEach
  void stop() {
    sending = false;
    if (up != null) {
      up.close();
    }
  }

  @Test
  void writesEachOrderOnceAndInOrderThroughEditsAndKills() throws Exception {
    refinery = Built.briefly(folder);
    up = refinery.up();
    Cluster cluster = new Cluster(refinery.bootstrap());
    cluster.create("orders", PARTITIONS, Map.of());
    CompletableFuture<Void> load = CompletableFuture.runAsync(() -> send(cluster));

    refinery.publish(FLOW.formatted(++version));
    assertThat(refinery.ask("status", "clean")).contains("waiting", "products");
    Files.writeString(folder.resolve("products.csv"), "product\nAnchor\nWinch\n");
    refinery.ask("dataset", "load", "products", "products.csv");
    awaitProgress();

    edit();
    up.kill();
    up = refinery.up();
    awaitProgress();
    for (String server : List.of("service", "broker")) {
      edit();
      Built.child(refinery, server).destroyForcibly();
      await().atMost(PATIENCE).until(() -> up.err().contains("The " + server + " is back"));
      awaitProgress();
    }
    sending = false;
    load.get();

    await().atMost(PATIENCE).ignoreExceptions().untilAsserted(this::assertCounts);
    assertOutput(cluster);
    assertThat(refinery.ask("rejects", "clean", "--json"))
        .hasLineCount(count(RecordResult.REJECTED));
  }

  /** The producer is idempotent, so the source has each order once although the broker dies. */
  private void send(Cluster cluster) {
    Orders orders = new Orders(List.of("Anchor", "Winch"), 1);
    try (KafkaProducer<String, String> producer = cluster.producer()) {
      List<Future<?>> receipts = new ArrayList<>();
      for (long id = 0; sending; id++) {
        Order order = orders.next(id, Instant.EPOCH);
        sent.add(order);
        int partition = (int) (id % PARTITIONS);
        receipts.add(
            producer.send(
                new ProducerRecord<>("orders", partition, String.valueOf(id), order.json())));
        // Paces the load.
        LockSupport.parkNanos(500_000);
      }
      producer.flush();
      assertThat(receipts).allSatisfy(Future::get);
    }
  }

  private void edit() throws IOException {
    refinery.publish(FLOW.formatted(++version));
    awaitProgress();
  }

  private void awaitProgress() {
    long before = await().atMost(PATIENCE).ignoreExceptions().until(this::written, n -> n >= 0);
    await().atMost(PATIENCE).ignoreExceptions().until(() -> written() > before + 1_000);
  }

  private long written() throws IOException {
    return refinery.status("clean").at("/counts/out").asLong();
  }

  private void assertCounts() throws IOException {
    JsonNode status = refinery.status("clean");
    assertThat(status.get("version").asInt()).isEqualTo(version);
    assertThat(List.of("in", "out", "filtered", "rejected", "pending"))
        .map(name -> status.get("counts").get(name).asInt())
        .containsExactly(
            sent.size(),
            count(RecordResult.OUT),
            count(RecordResult.FILTERED),
            count(RecordResult.REJECTED),
            0);
  }

  private void assertOutput(Cluster cluster) {
    List<ConsumerRecord<String, String>> output = new ArrayList<>();
    cluster.readCommitted("orders.clean", output::add);
    for (int each = 0; each < PARTITIONS; each++) {
      int partition = each;
      Predicate<Long> isFromPartition = id -> id % PARTITIONS == partition;
      List<ConsumerRecord<String, String>> records =
          output.stream().filter(r -> isFromPartition.test(Long.valueOf(r.key()))).toList();
      assertThat(records.stream().map(record -> Long.valueOf(record.key())).toList())
          .isEqualTo(
              sent.stream()
                  .filter(order -> order.result() == RecordResult.OUT)
                  .map(Order::id)
                  .filter(isFromPartition)
                  .toList());
      assertThat(records.stream().map(CrashIT::versionOf)).isSorted().contains(1, version);
      assertThat(records).allMatch(r -> r.value().endsWith("\"edit\":" + versionOf(r) + "}"));
    }
  }

  private static int versionOf(ConsumerRecord<String, String> record) {
    byte[] header = record.headers().lastHeader("refinery.version").value();
    return Integer.parseInt(new String(header, UTF_8));
  }

  private int count(RecordResult result) {
    return (int) sent.stream().filter(order -> order.result() == result).count();
  }
}
