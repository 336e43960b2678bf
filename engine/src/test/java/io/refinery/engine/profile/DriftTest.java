package io.refinery.engine.profile;

import static io.refinery.engine.profile.ProfileTest.column;
import static io.refinery.engine.profile.ProfileTest.ofJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.refinery.contracts.report.ColumnProfile.ValueCount;
import io.refinery.contracts.report.DriftReport;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class DriftTest {
  private static DriftReport.ColumnDrift drift(Profile before, Profile after) {
    return Drift.between(before, after).columns().get(0);
  }

  @Test
  void namesNewAndVanishedColumnsUnlessASideIsEmpty() {
    DriftReport drift = Drift.between(ofJson("{\"a\":1,\"b\":1}"), ofJson("{\"a\":\"x\",\"c\":1}"));
    assertThat(drift)
        .extracting("newColumns", "vanishedColumns")
        .containsExactly(List.of("c"), List.of("b"));
    assertThat(drift.columns().get(0))
        .extracting("typeBefore", "typeAfter")
        .containsExactly("integer", "string");
    assertThat(Drift.between(ofJson("{\"a\":1}"), ofJson()).vanishedColumns()).isEmpty();
  }

  @Test
  void comparesCategoriesByTheirShares() {
    var drift = drift(column("a", "a", "b", "b"), column("a", "a", "c", "c", null));
    assertThat(drift)
        .extracting("distance", "measure", "nullProportionAfter", "newValues", "vanishedValues")
        .containsExactly(
            0.5,
            "total_variation",
            0.2,
            List.of(new ValueCount("c", 2)),
            List.of(new ValueCount("b", 2)));
  }

  @Test
  void comparesNumbersByTheWidestGapInRank() {
    assertThat(drift(column(200, i -> i % 100), column(200, i -> i % 100 + 25)).distance())
        .isCloseTo(0.25, within(1e-12));
    var sketched = drift(column(120_000, i -> i + 0.5), column(120_000, i -> i + 60_000.5));
    assertThat(sketched.distance()).isCloseTo(0.5, within(0.02));
    assertThat(sketched.approximate()).isTrue();
  }

  @Test
  void seesNoNewsInLaterTimesSerialNumbersAndFreshCodes() {
    assertThat(
            drift(
                    column(50, Instant::ofEpochSecond),
                    column(50, i -> Instant.ofEpochSecond(i + 99)))
                .distance())
        .isNull();
    assertThat(drift(column("2026-01-01T10:00:00Z"), column("2026-01-01T11:00:00Z")).distance())
        .isNull();
    assertThat(drift(column(50, i -> i), column(50, i -> i + 50)).distance()).isNull();
    assertThat(drift(column(50, i -> "s" + i), column(50, i -> "t" + i)).distance()).isZero();
  }
}
