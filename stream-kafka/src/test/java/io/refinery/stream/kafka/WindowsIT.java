package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.record;
import static io.refinery.testing.TestTopics.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.WindowCounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class WindowsIT extends OneFlow {
  private static final Instant START = Instant.parse("2020-03-01T10:00:00Z");
  private static final String MINUTES =
      "{op: aggregate, by: shop, window: {size: 1m, time: at, grace: 0s, idle: 1s, quiet: 1h}, values: {n: count()}}";

  @Test
  void aBacklogWithAnEmptyPartitionClosesItsWindowsAcrossARestartAndAnEdit() {
    topics.create(in, 4, Map.of());
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int second = 0; second < 630; second++) {
      for (int partition = 0; partition < 3; partition++) {
        records.add(sale(partition, second));
      }
    }
    topics.send(records);
    publish(MINUTES);
    awaitCounts(records.size(), 0, 0);

    List<ConsumerRecord<byte[], byte[]>> closed = topics.read(out, 20);
    assertThat(closed).allSatisfy(row -> assertThat(text(row.value())).endsWith(":90}"));
    assertThat(closed).map(row -> text(row.key())).containsOnly("shop-0", "shop-1");

    restartInstance();
    publish(MINUTES + ", {op: assert, that: \"shop = 'shop-0'\"}");
    eventually().until(() -> streams.report(name).state() == FlowState.RUNNING);
    topics.send(List.of(sale(3, 5), sale(3, 630), sale(3, 700)));

    assertThat(topics.values(out, 21)).filteredOn(row -> row.endsWith(":46}")).hasSize(1);
    awaitCounts(records.size() + 2, 0, 1);
    topics.read(own.rejects(), 2);
    eventually()
        .untilAsserted(
            () ->
                assertThat(openRejects(10))
                    .map(
                        reject ->
                            reject.get("step") + " " + ((Map<?, ?>) reject.get("record")).get("n"))
                    .containsExactlyInAnyOrder("aggregate null", "assert 45"));
    eventually()
        .untilAsserted(
            () -> {
              assertThat(streams.report(name).windows()).isEqualTo(new WindowCounts(22, 1));
              assertThat(meters.get("refinery.windows.rejected").gauge().value()).isEqualTo(1);
            });
  }

  private ProducerRecord<byte[], byte[]> sale(int partition, int second) {
    String value = "{'shop':'shop-%d','at':'%s'}".formatted(second % 2, START.plusSeconds(second));
    return record(in, partition, null, null, value);
  }
}
