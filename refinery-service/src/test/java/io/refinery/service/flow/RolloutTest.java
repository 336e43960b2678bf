package io.refinery.service.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.report.Verdict;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RolloutTest {
  private final Verdict accepted =
      Verdict.of("orders", Verdict.Outcome.ACCEPTED, 3, "orders is accepted as version 3");

  @Test
  void givesTheVerdictOnlyOnceNothingIsBehind() {
    AtomicInteger looks = new AtomicInteger();
    Verdict given =
        Rollout.await(
            (name, version) -> looks.incrementAndGet() < 3 ? "b is behind" : null,
            accepted,
            Duration.ofMinutes(1));
    assertThat(given).isEqualTo(accepted);
    assertThat(looks).hasValue(3);
  }

  @Test
  void saysThatTheVersionIsAcceptedAndWhatIsBehindWhenTimeIsUp() {
    assertThatThrownBy(
            () -> Rollout.await((name, version) -> "b is behind", accepted, Duration.ZERO))
        .isInstanceOf(Rollout.Overdue.class)
        .hasMessageContainingAll("orders is accepted as version 3", "b is behind");
  }
}
