package io.refinery.service.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.DriftReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DriftCacheTest {
  private long profiled = 5;
  private int asked;
  private final DriftCache cache =
      new DriftCache(
          question -> {
            asked++;
            return new DriftReport(1, profiled, List.of(), List.of(), List.of());
          });

  @Test
  void aTopicWithoutNewRecordsIsAskedAboutOnlyNowAndThen() {
    for (int second = 0; second < 100; second += 10) {
      assertThat(rows(5, second)).isEqualTo(5);
    }
    assertThat(asked).isEqualTo(2);

    profiled = 0;
    assertThat(rows(5, 10 + DriftCache.LONGEST.toSeconds())).isZero();
  }

  @Test
  void newRecordsAreFollowedUntilTheProfileHasCaughtUp() {
    rows(5, 0);
    rows(5, 10);

    profiled = 7;
    assertThat(rows(9, 20)).isEqualTo(7);
    profiled = 8;
    assertThat(rows(9, 30)).isEqualTo(8);
    profiled = 9;
    assertThat(rows(9, 40)).isEqualTo(9);
  }

  private long rows(long end, long second) {
    cache.beginRound();
    var question = new DriftCache.Question("orders", Map.of());
    return cache.get(question, end, Instant.ofEpochSecond(second)).rowsAfter();
  }
}
