package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins with datasets, and running figures, that go by their rows' times. */
class StepsByTimeTest {
  private static final String[] RATES = {
    "{\"c\":\"EUR\",\"since\":\"2026-02-01T00:00:00Z\",\"r\":2}",
    "{\"c\":\"EUR\",\"since\":\"2026-01-01\",\"r\":1}",
    "{\"c\":\"EUR\",\"since\":\"2026-02-01T01:00:00+01:00\",\"r\":3}",
    "{\"c\":\"EUR\",\"since\":null,\"r\":4}",
    "{\"c\":\"NOK\",\"since\":\"2025-01-01\",\"r\":5}"
  };

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "latest: true | 2025-12-31T23:59:59Z | null",
        "latest: true | 2026-01-31T23:59:59.999999Z | 1",
        "latest: true | 2026-02-01T00:00:00Z | 3",
        "latest: true, before: 1d | 2026-01-02T00:00:00Z | 1",
        "latest: true, before: 1d | 2026-01-02T00:00:01Z | null",
        "before: 1d, after: 30d | 2026-01-02T00:00:00Z | 1 2 3",
        "type: left | 2026-01-01T00:00:00Z | 1"
      })
  void aDatasetsRowsMatchByTheirTimes(String options, String at, String rates) {
    Trial trial = join(options, Trial.dataset(RATES), "{\"c\":\"EUR\",\"at\":\"" + at + "\"}");

    assertThat(trial.output)
        .map(row -> row.replaceAll(".*\"r\":|}", ""))
        .containsExactly(rates.split(" "));
  }

  @Test
  void aMissingTimeMatchesNothingAndOneThatCannotBeReadIsAnError() {
    Trial trial =
        join(
            "latest: true",
            Trial.dataset(RATES),
            "{\"c\":\"EUR\"}",
            "{\"c\":\"EUR\",\"at\":\"soon\"}");

    assertThat(trial.output).containsExactly("{\"c\":\"EUR\",\"r\":null}");
    assertThat(trial.rejects).singleElement().returns("at", Reject::column);
    assertThatThrownBy(
            () -> join("latest: true", Trial.dataset("{\"c\":1,\"since\":\"soon\",\"r\":1}")))
        .hasMessageContaining("in the dataset, \"soon\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{op: join, keys: {a: a}} | give one of: dataset, with",
        "{op: join, with: source, keys: {a: a}, after: 1h} | no use without time",
        "{op: join, with: source, time: {at: at}, latest: true, after: 1h} | no later row matches",
        "{op: join, with: source, time: {at: at}, latest: true, type: full} | only looked up",
        "{op: join, with: source, keys: {a: a}, time: {at: at}} | both inputs have a column",
        "{op: join, with: source, time: {a: at}} | is an integer",
        "{op: running, within: 1h, values: {n: count()}} | needs the column to go by",
        "{op: running, time: at, within: 1h, order: a, values: {n: count()}} | does not go with",
        "{op: running, time: at, within: 1h, values: {n: median(a)}} | all earlier rows"
      })
  void parametersThatDoNotFitAreRefused(String step, String message) {
    assertThat(
            Trial.refusal(
                "- " + step, new Column("a", Type.INTEGER), new Column("at", Type.TIMESTAMP)))
        .contains(message);
  }

  @Test
  void aKeyWhoseRowsWouldFillTheHeapIsRefused() {
    String[] rows = new String[(Limits.KEY_ROWS_BYTES >> 20) + 1];
    Arrays.fill(rows, "{\"at\":\"2026-01-01\",\"text\":\"" + "x".repeat(1 << 20) + "\"}");

    assertThatThrownBy(
            () -> Trial.run("- {op: running, time: at, within: 1h, values: {n: count()}}", rows))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("the limit of 128 MiB");
  }

  private static Trial join(String options, Dataset rates, String... input) {
    String step =
        "- {op: join, dataset: rates, keys: {c: c}, time: {at: since}, columns: [r], "
            + options
            + "}";
    return Trial.run(
        Trial.flow(step), RowSchema.UNKNOWN, Datasets.of(Map.of("rates", rates)), input);
  }
}
