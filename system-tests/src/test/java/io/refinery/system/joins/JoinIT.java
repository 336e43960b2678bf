package io.refinery.system.joins;

import static io.refinery.system.harness.Servers.report;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Deployment;
import io.refinery.system.harness.FaultRun;
import io.refinery.system.harness.RecordId;
import io.refinery.system.harness.TopicReader;
import io.refinery.system.harness.Up;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Orders are joined to their payments and routed. docs/internals/faults.md describes it. */
@Tag("long")
class JoinIT {
  private static final int RECORDS = Integer.getInteger("records", 1_000_000);
  private static final List<String> FAULTS =
      List.of("kill", "broker", "lost-state", "pause", "restart");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void throughFaultsAndEditsTheRowsAreThoseOfDuckDb() throws Exception {
    List<String> kinds =
        new ArrayList<>(Collections.nCopies(Integer.getInteger("edits", 5), "edit"));
    IntStream.range(0, Integer.getInteger("faults", 20))
        .forEach(n -> kinds.add(FAULTS.get(n % FAULTS.size())));
    try (DuckDbJudge judge = new DuckDbJudge();
        Deployment deployment = Deployment.forFaults(folder)) {
      PaidOrders shop = new PaidOrders(deployment, judge, RECORDS);
      FaultRun run = new FaultRun(deployment, shop);
      run.add("edit", () -> run.duringRebalance(shop::edit));
      deployment.start();
      run.run(kinds.size(), kinds);
    }
  }

  /** In a backlog nothing but the flow itself keeps one side from running ahead. */
  @Test
  void stateStaysFlatWithTenTimesTheRecords() throws Exception {
    try (Up up = new Up(Built.in(folder), "up", "--no-profiles")) {
      long few = peakStateBytes(up, "few", RECORDS);
      long many = peakStateBytes(up, "many", 10 * RECORDS);

      assertThat(many).isLessThan(few * 5 / 4);
    }
  }

  private static long peakStateBytes(Up up, String name, int orders) throws Exception {
    int places = orders / Shop.ORDER_PARTITIONS;
    load(up, name + ".orders", Shop.ORDER_PARTITIONS, places, id -> Shop.Order.at(id).json());
    load(up, name + ".payments", Shop.PAYMENT_PARTITIONS, places, id -> Shop.Payment.at(id).json());
    long began = System.nanoTime();
    up.publish(name, Shop.flow(name, 0));
    StateSize state = new StateSize();
    TopicReader reader;
    try (Admin admin = up.kafka().admin()) {
      String changelog = "refinery[.]stream[.]" + name + "[.].*-state-changelog";
      reader =
          new TopicReader(
              up,
              up.await(
                      "the state's topic",
                      () ->
                          admin.listTopics().names().get().stream()
                              .filter(topic -> topic.matches(changelog))
                              .findAny(),
                      Optional::isPresent)
                  .orElseThrow(),
              state::see);
    }
    long records = (long) places * (Shop.ORDER_PARTITIONS + Shop.PAYMENT_PARTITIONS);
    for (long read = 0; read < records; read = up.counts(name).in()) {
      long before = read;
      up.awaitStatus(
          name,
          "to read on",
          status -> Counts.of(status).in() >= Math.min(records, before + 100_000));
    }
    assertThat(up.awaitSettled(name, records)).isEqualTo(Counts.settled(records, 0, 0));
    reader.finish();
    report(
        "%,d orders in %.0f s, with at most %,d bytes of state"
            .formatted(orders, (System.nanoTime() - began) / 1e9, state.peak()));
    up.ask("DELETE", "flows/" + name, "");
    return state.peak();
  }

  private static void load(
      Up up, String topic, int partitions, int places, Function<RecordId, String> json)
      throws Exception {
    up.kafka().create(topic, partitions, Map.of());
    up.kafka()
        .send(
            IntStream.range(0, places * partitions)
                .mapToObj(
                    n ->
                        new ProducerRecord<>(
                            topic,
                            n % partitions,
                            null,
                            json.apply(new RecordId(n % partitions, n / partitions)))));
  }

  /** The most that each task's store has held, by the entries of its changelog. */
  private static final class StateSize {
    private final Map<Integer, Map<ByteBuffer, Integer>> entries = new HashMap<>();
    private final Map<Integer, Long> sizes = new HashMap<>();
    private final Map<Integer, Long> peaks = new HashMap<>();

    void see(ConsumerRecord<byte[], byte[]> change) {
      Map<ByteBuffer, Integer> own =
          entries.computeIfAbsent(change.partition(), first -> new HashMap<>());
      ByteBuffer key = ByteBuffer.wrap(change.key());
      int size = change.value() == null ? 0 : change.key().length + change.value().length;
      Integer before = size == 0 ? own.remove(key) : own.put(key, size);
      peaks.merge(
          change.partition(),
          sizes.merge(change.partition(), (long) size - (before == null ? 0 : before), Long::sum),
          Math::max);
    }

    long peak() {
      return peaks.values().stream().reduce(0L, Long::sum);
    }
  }
}
