package io.refinery.system.load;

import static io.refinery.system.harness.Servers.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Up;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Windows over a backlog on four uneven partitions, with an edit and a kill, against a file's. */
@Tag("long")
class WindowBacklogIT {
  /** Too few are all read before the kill can come. */
  private static final int RECORDS = Integer.getInteger("records", 1_000_000);

  private static final String DEDUPLICATE = "{op: deduplicate, column: id, within: 1h},";
  private static final String FLOW =
      """
      name: %1$s
      source: {topic: sales}
      steps: [%3$s
        {op: aggregate, by: shop, window: {time: at, grace: 20s, quiet: 15s, %2$s},
         values: {sales: count(), total: sum(amount), top: max(amount), usual: median(amount)}}]
      targets: [{topic: %1$s}]
      """;

  @TempDir private static Path folder;
  private static Up up;

  /** Ten sales a second, up to 20 s out of order. The small partitions race ahead in time. */
  @BeforeAll
  static void sendSales() throws Exception {
    Random random = new Random(5);
    Instant start = Instant.parse("2024-03-01T00:00:00Z");
    List<String> sales =
        IntStream.range(0, RECORDS)
            .mapToObj(
                n ->
                    "{\"id\":%d,\"shop\":\"shop-%d\",\"at\":\"%s\",\"amount\":%s}"
                        .formatted(
                            n,
                            random.nextInt(40),
                            start.plusMillis(100L * n - random.nextInt(20_000)),
                            BigDecimal.valueOf(random.nextInt(10_000) / 100.0)))
            .toList();
    Files.write(folder.resolve("sales.jsonl"), sales);
    up = new Up(Built.in(folder), "up", "--no-profiles");
    up.kafka().create("sales", 4, Map.of());
    int[] shares = {0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3};
    up.kafka()
        .send(
            sales.stream()
                .map(
                    sale -> new ProducerRecord<>("sales", shares[random.nextInt(15)], null, sale)));
  }

  @AfterAll
  static void stop() {
    up.close();
  }

  @Test
  void tumblingWindowsEqualThoseOfAFile() throws IOException {
    compare("tumbling", "size: 30s");
  }

  @Test
  void hoppingWindowsEqualThoseOfAFile() throws IOException {
    compare("hopping", "size: 30s, every: 12s");
  }

  @Test
  void sessionsEqualThoseOfAFile() throws IOException {
    compare("sessions", "gap: 10s");
  }

  private void compare(String name, String window) throws IOException {
    String flow = FLOW.formatted(name, window, "");
    String onFile = flow.replace("topic: sales", "file: sales.jsonl").replaceFirst("targets.*", "");
    Files.writeString(folder.resolve("file.yaml"), onFile);
    Built.withHeap(folder, "1g")
        .local("run", "file.yaml", "--output", name + ".jsonl")
        .lateResult();
    List<String> expected = Files.readAllLines(folder.resolve(name + ".jsonl"));

    String edited = FLOW.formatted(name, window, DEDUPLICATE);
    up.publish(name, flow);
    awaitRead(name, RECORDS / 20);
    assertThat(up.ask("POST", "flows/" + name + "/resets", edited)).isEmpty();
    up.publish(name, edited);
    long atEdit = up.counts(name).in();
    long atKill = awaitRead(name, Math.min(RECORDS, atEdit + RECORDS / 10));
    up.kill("service");
    report(
        "%s: edited at %,d, killed at %,d; %,d windows"
            .formatted(name, atEdit, atKill, expected.size()));

    assertThat(atKill).as("the kill came midway").isLessThan(RECORDS);
    assertThat(up.awaitSettled(name, RECORDS)).isEqualTo(Counts.settled(RECORDS, 0, 0));
    up.awaitStatus(
        name, "to close all", status -> status.at("/windows/closed").asLong() >= expected.size());
    List<String> written =
        up.await(
            "all windows", () -> up.kafka().values(name), all -> all.size() >= expected.size());
    assertThat(written.stream().sorted().toList()).isEqualTo(expected.stream().sorted().toList());

    Files.writeString(folder.resolve("reset.yaml"), edited.replace("by: shop", "by: id"));
    assertThatThrownBy(() -> up.refinery().ask("publish", "reset.yaml", "--keep-state"))
        .hasMessageContaining("resets the step's state");
    assertThat(up.status(name).path("version").asInt()).isEqualTo(2);
    up.ask("DELETE", "flows/" + name + "?force=true", "");
  }

  private static long awaitRead(String flow, long records) {
    return up.await(flow + " to read on", () -> up.counts(flow).in(), read -> read >= records);
  }
}
