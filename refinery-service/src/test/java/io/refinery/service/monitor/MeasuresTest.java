package io.refinery.service.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Monitor;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.WindowCounts;
import io.refinery.contracts.stored.StoredBreach;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.profile.Drift;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.stream.kafka.StreamReport;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasuresTest {
  private static final Instant START = Instant.parse("2026-01-31T09:00:00Z");

  @Test
  void silenceBeginsAfterItsWindowAndEndsWithARecord() {
    RecentCounts traffic =
        new RecentCounts(monitor("type: silence, window: 1m"), START, null, START);
    assertThat(
            List.of(
                at(traffic, 0, 5, 0),
                at(traffic, 59, 5, 0),
                at(traffic, 60, 5, 0),
                at(traffic, 61, 6, 0)))
        .containsExactly("unknown", "unknown", "breach", "ok");
  }

  @Test
  void aRestartEndsASilenceOnlyIfRecordsCameMeanwhile() {
    StoredBreach open =
        new StoredBreach("f", "i", "silence", "silence", 0L, "", 5L, "default", null);
    Monitor silence = monitor("type: silence, window: 1m");
    RecentCounts quiet = new RecentCounts(silence, START, open, START);
    assertThat(List.of(at(quiet, 0, 0, 0), at(quiet, 1, 5, 0))).containsOnly("unknown");
    assertThat(at(new RecentCounts(silence, START, open, START), 0, 6, 0)).isEqualTo("ok");
  }

  @Test
  void volumeIsTooLowOnlyOverAWholeWindow() {
    RecentCounts traffic =
        new RecentCounts(
            monitor("type: volume, window: 1m, below: 10, above: 100"), START, null, START);
    assertThat(
            List.of(
                at(traffic, 0, 1000, 0),
                at(traffic, 30, 1005, 0),
                at(traffic, 60, 1009, 0),
                at(traffic, 90, 1050, 0),
                at(traffic, 120, 1110, 0)))
        .containsExactly("unknown", "unknown", "breach", "ok", "breach");
  }

  @Test
  void rejectedWindowsBreachTheRejectRateThoughNoRecordIsRejected() {
    RecentCounts traffic =
        new RecentCounts(monitor("type: reject_rate, above: 0.1"), START, null, START);
    Counts counts = new Counts(9_000, 9_000, 0, 0, 0);
    StreamReport report =
        new StreamReport(FlowState.RUNNING, null, 0, counts, new WindowCounts(4, 2), List.of());

    assertThat(traffic.observe(report, START.plusSeconds(1)))
        .isEqualTo(
            new Observation(true, "50% of 4 windows were rejected; the threshold is 10%", 9_000));
  }

  @Test
  void theRejectRateCoversANewFlowsBacklogAndThenOnlyItsWindow() {
    RecentCounts traffic =
        new RecentCounts(monitor("type: reject_rate, window: 1m, above: 0.1"), START, null, START);
    assertThat(List.of(at(traffic, 1, 100, 11), at(traffic, 70, 100, 11), at(traffic, 80, 110, 12)))
        .containsExactly("breach", "unknown", "ok");
  }

  @Test
  void nullShareNamesTheWorstColumnAndTakesAMissingOneForNull() {
    ProfileReport report =
        profile("{\"a\":1,\"b\":1}", "{\"a\":1}", "{\"a\":1,\"b\":2}").report(ProfileLevel.BASIC);
    assertThat(ProfileMeasures.nullShare(monitor("type: null_share, above: 0.25"), report))
        .isEqualTo(new Observation(true, "b is null in 33.3% of 3 rows; the threshold is 25%", 0));
    assertThat(
            ProfileMeasures.nullShare(monitor("type: null_share, column: A, above: 0"), report)
                .isBreach())
        .isFalse();
    assertThat(
            ProfileMeasures.nullShare(monitor("type: null_share, column: c, above: 0.9"), report)
                .isBreach())
        .isTrue();
  }

  @Test
  void aSchemaChangesWithItsColumnsAndTheirKindsOfValue() {
    DriftReport drift =
        Drift.between(
            profile("{\"a\":1,\"b\":1,\"c\":1.5,\"e\":1}"),
            profile("{\"a\":\"x\",\"c\":2,\"d\":1,\"e\":null}"));
    assertThat(ProfileMeasures.schemaChange(monitor("type: schema_change"), drift))
        .isEqualTo(
            new Observation(true, "d is new, b has vanished, a was integer and is string", 0));
    assertThat(
            ProfileMeasures.schemaChange(monitor("type: schema_change, above: 3"), drift)
                .isBreach())
        .isFalse();
  }

  @Test
  void driftIsThatOfTheNamedColumnOrTheWorst() {
    DriftReport drift =
        Drift.between(
            profile("{\"a\":1.5,\"b\":1.5}", "{\"a\":2.5,\"b\":2.5}"),
            profile("{\"a\":1.5,\"b\":8.5}", "{\"a\":2.5,\"b\":9.5}"));
    assertThat(ProfileMeasures.drift(monitor("type: drift, above: 0.5"), drift))
        .isEqualTo(new Observation(true, "b has drifted by 1.000; the threshold is 0.5", 0));
    assertThat(
            ProfileMeasures.drift(monitor("type: drift, column: a, above: 0.5"), drift).isBreach())
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type: null_share, above: 5                        | from 0 to under 1
          type: volume                                      | needs a threshold
          type: volume, below: 9, above: 1                  | always be breached
          type: silence, column: a                          | has no "column"
          type: drift, above: 0.1, baseline: {version: 1}   | only a flow's output
          type: drift, above: 0.1, baseline: {from: monday} | is not a time
          type: schema_change, side: output, target: x      | one of the flow's targets
          type: silence}, {type: silence                    | two monitors are called
          """)
  void refusesAMonitorThatCannotWork(String monitor, String message) {
    assertThatThrownBy(() -> monitor(monitor))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  private static Monitor monitor(String text) {
    return Flow.parse(
            "{name: f, source: {topic: a}, targets: [{topic: b}], monitors: [{" + text + "}]}")
        .monitors()
        .get(0);
  }

  private static String at(RecentCounts traffic, int seconds, long in, long rejected) {
    Observation found =
        traffic.observe(
            new StreamReport(
                FlowState.RUNNING, null, 0, new Counts(in, in - rejected, 0, rejected, 0)),
            START.plusSeconds(seconds));
    if (found == null) {
      return "unknown";
    }
    return found.isBreach() ? "breach" : "ok";
  }

  private static Profile profile(String... records) {
    JsonRowReader reader = new JsonRowReader();
    return Profile.of(
        ProfileLevel.BASIC,
        Stream.of(records)
            .map(
                record ->
                    new Row((Fields) reader.read(record.getBytes(UTF_8)), new Origin.Numbered(1)))
            .toList());
  }
}
