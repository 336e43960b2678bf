package io.refinery.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static final Column PRICE = new Column("price", Type.DECIMAL);
  private static final Column NAME = new Column("name", Type.STRING);
  private static final Datasets NONE = Datasets.of(Map.of());

  @Test
  void saysWhereWhatAndWhatToDo() {
    assertThat(
            Trial.refusal(
                "- {op: drop, column: price}\n- {op: trim, id: tidy, column: Price}", PRICE))
        .isEqualTo(
            """
            flow.yaml:5:32: step "tidy": there is no column "Price" here
              - {op: trim, id: tidy, column: Price}
                                             ^^^^^
              step 1 dropped it; move this step above that one""");
  }

  @Test
  void followsARenamedColumn() {
    assertThat(
            Trial.refusal(
                "- {op: rename, column: name, to: who}\n- {op: trim, column: name}", NAME))
        .contains("step 1 renamed it to \"who\"");
  }

  @Test
  void reportsEveryStepThatIsWrongButNoKnockOnFaults() {
    String message =
        Trial.refusal(
            "- {op: renam, column: name, to: who}\n- {op: trim, column: who}\n- {op: trim, colum: name}",
            NAME);
    assertThat(message)
        .contains("did you mean \"rename\"?", "did you mean \"column\"?")
        .doesNotContain("no column");
  }

  @Test
  void takesANameCloseToASampledOneForASlipUnlessItIsDeclared() {
    RowSchema sampled =
        new RowSchema(List.of(new Column("customer", Type.ANY)), RowSchema.Extent.SAMPLED);
    assertThatThrownBy(() -> Trial.run(Trial.flow("- {op: trim, column: custmer}"), sampled, NONE))
        .hasMessageContaining("custmer");
    assertThat(
            Trial.run(Trial.flow("- {op: trim, column: rare}"), sampled, NONE, "{\"rare\":\" a\"}")
                .output)
        .containsExactly("{\"rare\":\"a\"}");
    String declared =
        "{name: a, source: {topic: t, columns: {customers: any}}, steps: {op: trim, column: customers}}";
    assertThat(Trial.run(declared, sampled, NONE, "{}").output).containsExactly("{}");
  }

  @Test
  void holdsRecordsToTheirDeclaredTypes() {
    String flow = "{name: a, source: {topic: t, columns: {qty: integer, code: string}}}";
    Trial trial =
        Trial.run(
            flow,
            RowSchema.UNKNOWN,
            NONE,
            "{\"qty\":\"5\",\"code\":1e2}",
            "{\"qty\":\"five\"}",
            "{}");
    assertThat(trial.output).containsExactly("{\"qty\":5,\"code\":\"1e2\"}", "{}");
    assertThat(trial.rejects)
        .containsExactly(new Reject("source", "qty", "\"five\" is not an integer"));
  }

  @Test
  void handlesAnErrorAsTheStepSays() {
    String convert = "- {op: convert, columns: [a, b], to: integer, on_error: %s}";
    String row = "{\"a\":\"x\",\"b\":\"2\"}";
    Reject reject = new Reject("convert", "a", "\"x\" is not an integer");
    assertThat(Trial.run(convert.formatted("reject"), row).rejects).containsExactly(reject);
    assertThat(Trial.run(convert.formatted("fail"), row).failures).containsExactly(reject);
    assertThat(Trial.run(convert.formatted("clear"), row).output)
        .containsExactly("{\"a\":null,\"b\":2}");
    assertThat(Trial.run(convert.formatted("{value: -1}"), row).output)
        .containsExactly("{\"a\":-1,\"b\":2}");
    assertThatThrownBy(() -> Trial.run(convert.formatted("{value: none}"), row))
        .hasMessageContaining("not an integer");
  }

  @Test
  void namesStepsByWhatTheyDoSoThatInsertingOneRenamesNone() {
    Plan plan =
        Trial.run(
                """
        - {op: trim, column: a}
        - {op: drop, column: b, disabled: true}
        - {op: trim, column: b}
        - {op: drop, column: c, id: trim_2}
        """)
            .plan;
    assertThat(plan.stages()).extracting(Stage::id).containsExactly("trim", "trim_3", "trim_2");
    assertThat(Trial.refusal("- {op: trim, column: name, id: source}", NAME)).contains("is taken");
  }

  @Test
  void matchesNamesExactlyFirstAndElseWithoutCase() {
    assertThat(
            Trial.run(
                    "- {op: trim, column: name}",
                    "{\"NAME\":\" a\",\"name\":\" b\"}",
                    "{\"Name\":\" c\"}",
                    "{}")
                .output)
        .containsExactly("{\"NAME\":\" a\",\"name\":\"b\"}", "{\"Name\":\"c\"}", "{}");
  }

  @Test
  void keepsKeysApartUnlessTheyAreTheSameNumberOrText() {
    Dataset known = Trial.dataset("{\"k\":42}", "{\"k\":\"1.10\"}", "{\"k\":\"Hauptstraße\"}");
    Trial trial =
        Trial.run(
            Trial.flow("- {op: validate, column: k, dataset: d, ignore_case: true, invalid: drop}"),
            RowSchema.UNKNOWN,
            name -> known,
            Stream.of("42.0", "\"42\"", "\"042\"", "1.1", "\"1.1\"", "\"HAUPTSTRASSE\"", "null")
                .map(k -> "{\"k\":" + k + "}")
                .toArray(String[]::new));
    assertThat(trial.output)
        .containsExactly(
            "{\"k\":42.0}", "{\"k\":\"42\"}", "{\"k\":1.1}", "{\"k\":\"HAUPTSTRASSE\"}");
  }

  @Test
  void deduplicatesWholeRowsWhateverTheirKeyOrder() {
    assertThat(
            Trial.run(
                    "- {op: deduplicate}",
                    "{\"a\":1,\"b\":\"x\"}",
                    "{\"b\":\"x\",\"a\":1.0,\"c\":null}",
                    "{\"a\":\"x\",\"b\":1}")
                .output)
        .containsExactly("{\"a\":1,\"b\":\"x\"}", "{\"a\":\"x\",\"b\":1}");
    assertThat(Trial.run("- {op: deduplicate, column: id}", "{\"id\":null}", "{}").output)
        .hasSize(2);
  }
}
