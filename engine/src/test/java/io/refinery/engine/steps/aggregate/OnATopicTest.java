package io.refinery.engine.steps.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OnATopicTest {
  private static final String WINDOWS =
      "{op: aggregate, window: {size: 1m, time: at}, values: {n: count(), m: median(v)}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{op: formula, column: n, expression: row()} | row() counts each partition apart",
        "{op: aggregate, into: all, retention: 1d, values: {n: count()}} | values so far",
        WINDOWS + " | after its window has closed is rejected"
      })
  void checkPointsOutWhereAStreamDiffersFromAFile(String step, String note) {
    assertThat(onTopic(step).notes())
        .map(Problem::message)
        .singleElement()
        .asString()
        .contains(note);
    assertThat(Trial.run("- " + step).plan.notes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{op: lag, column: v, order: at} | a topic has none",
        "{op: fill_missing, column: v, carry: next} | a topic has none",
        "{op: aggregate, into: all, values: {m: median(v)}} | on a topic, median",
        "{op: aggregate, into: all, window: {gap: 1m, time: at}, values: {n: count()}} | into with sessions",
        "{op: aggregate, window: {size: 99999w, time: at}} | at most 100000 days",
        "{op: running, time: at, within: 1m, values: {m: 'max_by(v, at)'}} | cannot take back",
        "{op: running, values: {m: 'max_by(v, at, 0)'}} | a fixed whole number",
        "{op: running, values: {m: max_by(v)}} | too few arguments",
        WINDOWS + ", {op: top, count: 1} | top needs input that has an end"
      })
  void refusesWhatAStreamCannotDo(String steps, String message) {
    assertThatThrownBy(() -> onTopic(steps))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  @Test
  void aSampleShowsWhatTheRowsOfWindowsLookLike() {
    List<Row> sample = Trial.rows("{\"at\":\"2020-01-01T00:00:30Z\",\"v\":1.5}");

    assertThat(new OutputSampler(onTopic(WINDOWS), sample).rows(0))
        .map(Trial::json)
        .containsExactly(
            "{\"window_start\":\"2020-01-01T00:00:00Z\",\"window_end\":\"2020-01-01T00:01:00Z\",\"n\":1,\"m\":1.5}");
  }

  private static Plan onTopic(String steps) {
    Flow flow =
        Flow.parse(
            "{name: trial, source: {topic: in}, steps: [" + steps + "], targets: [{topic: out}]}");
    return Plan.compile(flow, RowSchema.UNKNOWN, Environment.stream(Datasets.of(Map.of())));
  }
}
