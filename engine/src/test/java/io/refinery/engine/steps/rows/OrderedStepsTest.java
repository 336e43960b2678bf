package io.refinery.engine.steps.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.RowAction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderedStepsTest {
  private static String[] numbered(int count) {
    return IntStream.range(0, count).mapToObj(n -> "{\"n\":" + n + "}").toArray(String[]::new);
  }

  private static List<String> column(String steps, String... values) {
    String[] rows = Stream.of(values).map(value -> "{\"v\":" + value + "}").toArray(String[]::new);
    return Trial.run(steps + "\n- {op: select, column: out}", rows).output.stream()
        .map(row -> row.substring("{\"out\":".length(), row.length() - 1))
        .toList();
  }

  @Test
  void tiesRankAsAsked() {
    String[] values = {"5", "null", "5.0", "7", "1"};
    assertThat(column("- {op: rank, order: -v, into: out}", values))
        .containsExactly("2", "5", "2", "1", "4");
    assertThat(column("- {op: rank, order: -v, into: out, ties: dense}", values))
        .containsExactly("2", "4", "2", "1", "3");
    assertThat(column("- {op: rank, order: -v, into: out, ties: distinct}", values))
        .containsExactly("2", "5", "3", "1", "4");
  }

  @Test
  void lagAndLeadCountRowsWhetherOrNotTheyAreNull() {
    String[] values = {"1", "null", "3", "4", "5"};
    assertThat(column("- {op: lag, column: v, offset: 2, into: out}", values))
        .containsExactly("null", "null", "1", "null", "3");
    assertThat(column("- {op: lead, column: v, offset: 2, into: out}", values))
        .containsExactly("3", "4", "5", "null", "null");
  }

  @Test
  void scalingCopesWithEqualNumbersAndLeavesOutBadOnes() {
    assertThat(
            column("- {op: scale, column: v, into: out, fit: range, to: [1, 5]}", "7", "null", "7"))
        .containsExactly("1", "null", "1");
    assertThat(column("- {op: scale, column: v, into: out, fit: deviation}", "7"))
        .containsExactly("0.0");
    assertThat(
            column(
                "- {op: scale, column: v, into: out, fit: range, on_error: {value: 9}}",
                "2",
                "true",
                "4"))
        .containsExactly("0", "9", "1");
  }

  @Test
  void aRankDoesNotOverwriteAColumn() {
    assertThat(Trial.refusal("- {op: rank}", new Column("Rank", Type.STRING)))
        .contains("already a column");
  }

  @Test
  void aSampleByCountFavoursNoRowAndKeepsTheOrder() {
    String[] rows = numbered(5);
    Map<String, Integer> times = new HashMap<>();
    for (int seed = 0; seed < 500; seed++) {
      List<String> sample = Trial.run("- {op: sample, count: 2, seed: " + seed + "}", rows).output;
      assertThat(sample).hasSize(2).isSorted();
      sample.forEach(row -> times.merge(row, 1, Integer::sum));
    }
    assertThat(times.values()).hasSize(5).allMatch(count -> Math.abs(count - 200) < 40);
  }

  @Test
  void aShareIsRepeatableAndDependsOnTheSeed() {
    String[] rows = numbered(5_000);
    List<String> sample = Trial.run("- {op: sample, share: 0.2}", rows).output;
    assertThat(sample)
        .hasSizeBetween(900, 1_100)
        .isEqualTo(Trial.run("- {op: sample, share: 0.2}", rows).output);
    assertThat(Trial.run("- {op: sample, share: 0.2, seed: 2}", rows).output).isNotEqualTo(sample);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: sort, by: v}",
        "{op: aggregate, values: {n: count()}}",
        "{op: sample, count: 1}",
        "{op: top, count: 1}",
        "{op: lead, column: v}",
        "{op: merge_rare, column: v, keep: 1}",
        "{op: pivot, column: v, value: count()}"
      })
  void aTopicRefusesStepsThatNeedAnEnd(String step) {
    assertThatThrownBy(() -> onTopic(step))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("a topic has none");
  }

  @Test
  void aTopicTakesAShare() {
    assertThat(onTopic("{op: sample, share: 0.5}").stages().get(0).action())
        .isInstanceOf(RowAction.class);
  }

  private static Plan onTopic(String step) {
    Flow flow =
        Flow.parse(
            "name: trial\nsource: {topic: in}\nsteps: [" + step + "]\ntargets: [{topic: out}]");
    return Plan.compile(flow, RowSchema.UNKNOWN, Environment.stream(Datasets.of(Map.of())));
  }
}
