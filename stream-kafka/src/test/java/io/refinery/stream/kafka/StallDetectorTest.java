package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StallDetectorTest {
  private final StallDetector stalls = new StallDetector();

  @Test
  void namesOnlyThePartitionThatHasWorkAndStandsStill() {
    for (long second = 0; second <= 20; second++) {
      assertThat(stalls.reason()).isNull();
      stalls.see(0, second, true, second * 1_000);
      stalls.see(1, "same", true, second * 1_000);
      stalls.see(2, "same", false, second * 1_000);
    }
    assertThat(stalls.reason()).contains("partition 1,");

    stalls.see(1, "moved", true, 21_000);
    assertThat(stalls.reason()).isNull();
  }

  @Test
  void countsNeitherAPauseNorTheTimeWithoutWork() {
    stalls.see(0, "same", true, 0);
    stalls.excuse();
    stalls.see(0, "same", true, 60_000);
    stalls.see(1, "same", false, 0);
    stalls.see(1, "same", true, 60_000);
    assertThat(stalls.reason()).isNull();
  }
}
