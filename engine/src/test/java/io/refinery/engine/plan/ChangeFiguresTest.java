package io.refinery.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeFiguresTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: running, by: k, values: {total: sum(v)}}",
        "{op: aggregate, by: k, into: all, values: {n: count()}}",
        "{op: aggregate, window: {size: 1m, time: at}, values: {n: count()}}",
        "{op: pivot, by: k, column: j, value: sum(v)}",
        "{op: rank, order: v}",
        "{op: top, count: 3, order: v}",
        "{op: merge_rare, column: k, keep: 3}",
        "{op: scale, column: v, fit: range}",
        "{op: sample, count: 3}",
        "{op: dplyr, code: 'arrange(v) |> mutate(share = v / sum(v))'}",
        "{op: dplyr, code: 'count(k)'}"
      })
  void aStepThatWouldCountAnUpdateTwiceIsRefused(String step) {
    assertThatThrownBy(() -> compile(step, Environment.bounded(Datasets.UNSEEN)))
        .hasMessageContaining("count its row twice")
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(refusal.problems().get(0).fix()).contains("use that in a job"));
  }

  @Test
  void stepsThatMakeNoFiguresAreNot() {
    String steps =
        "{op: sort, by: v}, {op: deduplicate}, {op: lag, column: v}, {op: fill_missing, column: v, carry: next},"
            + " {op: dplyr, code: 'arrange(v) |> distinct()'}";

    assertThat(compile(steps, Environment.bounded(Datasets.UNSEEN)).stages()).hasSizeGreaterThan(5);
  }

  @Test
  void aVersionThatWasPublishedBeforeRunsOn() {
    String step = "{op: running, values: {total: sum(v)}}";

    assertThatThrownBy(() -> compile(step, Environment.stream(Datasets.UNSEEN)))
        .isInstanceOf(Refusal.class);
    assertThat(compile(step, Environment.stream(Datasets.UNSEEN).published()).stages()).hasSize(1);
  }

  private static Plan compile(String steps, Environment environment) {
    Flow flow =
        Flow.parse(
            "{name: f, source: {file: in, envelope: debezium}, steps: [%s]}".formatted(steps));
    List<Column> columns =
        List.of(
            new Column("k", Type.STRING), new Column("j", Type.STRING),
            new Column("v", Type.INTEGER), new Column("at", Type.TIMESTAMP));
    return Plan.compile(flow, new RowSchema(columns, RowSchema.Extent.NAMED), environment);
  }
}
