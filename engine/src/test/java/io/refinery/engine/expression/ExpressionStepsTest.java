package io.refinery.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExpressionStepsTest {
  @Test
  void aFailingConditionTakesTheValueOfOnError() {
    String[] rows = {"{\"a\":0}"};
    assertThat(Trial.run("- {op: filter, keep: 1 / a > 0}", rows).reasons())
        .containsExactly("division by zero");
    assertThat(Trial.run("- {op: filter, keep: 1 / a > 0, on_error: {value: true}}", rows).output)
        .containsExactly(rows);
    assertThat(Trial.run("- {op: filter, keep: 1 / a > 0, on_error: clear}", rows).filtered)
        .isEqualTo(1);
  }

  @Test
  void aFormulaConvertsToItsTypeWithoutRounding() {
    Trial trial =
        Trial.run(
            "- {op: formula, column: a, expression: $col / 2, type: integer}",
            "{\"A\":4}",
            "{\"A\":3}");
    assertThat(trial.output).containsExactly("{\"A\":2}");
    assertThat(trial.rejects)
        .containsExactly(new Reject("formula", "a", "1.5 is not an integer: it has a fraction"));
  }

  @Test
  void numbersInJsonTextAreJoinedOnlyOnceTheFlowCallsThemText() {
    RowSchema seen =
        new RowSchema(
            List.of(new Column("a", Type.STRING).asTypedByRecord()), RowSchema.Extent.COMPLETE);
    String[] rows = {"{\"a\":\"5\"}", "{\"a\":\"x\"}"};
    String doubling = "- {op: formula, column: a, expression: a + a}";
    Trial inDoubt = Trial.run(Trial.flow(doubling), seen, Datasets.of(Map.of()), rows);
    assertThat(inDoubt.output).containsExactly("{\"a\":\"xx\"}");
    assertThat(inDoubt.rejects).hasSize(1).isEqualTo(Trial.run(doubling, rows).rejects);

    String settled = Trial.flow("- {op: convert, column: a, to: string}\n" + doubling);
    assertThat(Trial.run(settled, seen, Datasets.of(Map.of()), rows).output)
        .contains("{\"a\":\"55\"}");
  }

  @Test
  void textWhoseQuotesYamlTookOffIsExplained() {
    assertThat(Trial.refusal("- {op: formula, column: b, expression: 'new'}"))
        .contains("\"'new'\"");
  }

  @Test
  void aFormulaCannotWriteOneColumnTwice() {
    assertThat(Trial.refusal("- {op: formula, columns: [b, B], expression: 1}"))
        .contains("named twice");
  }

  @Test
  void anAssertionNamesTheColumnAtFault() {
    assertThat(Trial.run("- {op: assert, columns: [a, b], that: $col > 0}", "{\"a\":1}").rejects)
        .containsExactly(new Reject("assert", "b", "this is not true: $col > 0"));
  }

  @Test
  void targetsTakeTheRowsThatTheyWantUnderTheirOwnKeys() {
    Trial trial =
        routed(
            "[{topic: big, when: n > 10, key: \"'k' + n\"}, {topic: even, when: n % 2 == 0, key: 60 / n}]",
            "{\"n\":12}", "{\"n\":11}", "{\"n\":3}", "{\"n\":null}", "{\"n\":0}");
    assertThat(trial.deliveries)
        .containsExactly(
            List.of(new Delivery(0, "k12"), new Delivery(1, new BigDecimal(5))),
            List.of(new Delivery(0, "k11")));
    assertThat(trial.filtered).isEqualTo(2);
    assertThat(trial.rejects)
        .containsExactly(new Reject("target", null, "the key of target 2: division by zero"));
  }

  @Test
  void aTargetsConditionIsCheckedWithTheFlow() {
    assertThatThrownBy(() -> routed("[{topic: big, when: 1 + 1}]"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("true or false is needed");
  }

  private static Trial routed(String targets, String... rows) {
    return Trial.run(
        Trial.flow("  []") + "targets: " + targets, RowSchema.UNKNOWN, Datasets.of(Map.of()), rows);
  }
}
