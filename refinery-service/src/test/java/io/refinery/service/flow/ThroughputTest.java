package io.refinery.service.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.stream.kafka.StreamReport;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThroughputTest {
  private Instant now = Instant.EPOCH;
  private StreamReport report;
  private final Throughput throughput = new Throughput(flow -> report, () -> now);

  private void after(int seconds, String incarnation, FlowState state, long read) {
    now = now.plusSeconds(seconds);
    report = new StreamReport(state, null, 0, new Counts(read, read, 0, 0, 0));
    throughput.observe(
        List.of(
            StoredFlow.newBuilder()
                .setName("orders")
                .setProject("default")
                .setIncarnation(incarnation)
                .setVersion(1)
                .build()));
  }

  @Test
  void countsFromTheFirstKnownReadingOverTheTimeThatPassed() {
    after(0, "a", FlowState.WAITING, 0);
    after(5, "a", FlowState.RUNNING, 1_000_000);
    after(1, "a", FlowState.RUNNING, 1_000_010);
    after(9, "a", FlowState.RUNNING, 1_000_200);
    after(5, "a", FlowState.PAUSED, 1_000_200);

    assertThat(throughput.of("orders")).containsExactly(20.0, 0.0);
  }

  @Test
  void keepsSixtyReadingsAndNoneOfADeletedFlowOfTheSameName() {
    for (int reading = 0; reading < 100; reading++) {
      after(5, "a", FlowState.RUNNING, reading * 5L);
    }
    assertThat(throughput.of("orders")).hasSize(60).containsOnly(1.0);

    after(1, "b", FlowState.RUNNING, 3);
    assertThat(throughput.of("orders")).isEmpty();
  }
}
