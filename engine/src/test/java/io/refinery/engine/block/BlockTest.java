package io.refinery.engine.block;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Environment;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlockTest {
  private static final String TAX =
      """
      technology: expression
      inputs:
        net: {type: column}
        rate: {type: decimal, default: 19, min: 0, max: 100}
        into: {type: column, default: gross}
      outputs: {$into: decimal}
      code: $net * (100 + $rate) / 100
      """;

  private static String block(String rest) {
    return "name: mine\ndescription: A trial.\n" + rest;
  }

  private static Trial run(String block, String steps, String... input) {
    String flow = Trial.flow(steps) + "blocks:\n  -\n" + block(block).indent(4);
    return Trial.run(flow, RowSchema.UNKNOWN, name -> null, input);
  }

  private static Plan compile(String block, String steps, Column... columns) {
    return Plan.compile(
        Blocks.add(Flow.parse(Trial.flow(steps)), List.of(block(block))),
        new RowSchema(List.of(columns), RowSchema.Extent.NAMED),
        Environment.bounded(name -> null));
  }

  private static String refusal(String block, String steps) {
    return catchThrowableOfType(
            Refusal.class, () -> compile(block, steps, new Column("a", Type.INTEGER)))
        .render("flow.yaml", Trial.flow(steps));
  }

  private static String faultIn(String block) {
    return catchThrowableOfType(Refusal.class, () -> Block.parse(block(block)))
        .render("block.yaml", block(block));
  }

  @Test
  void anExpressionTakesItsInputsAndTheirDefaults() {
    Trial trial =
        run(
            TAX,
            "- {op: mine, net: a b}\n- {op: mine, net: a b, rate: 7, into: low}",
            "{\"a b\":100}",
            "{\"a b\":\"x\"}");
    assertThat(trial.output).containsExactly("{\"a b\":100,\"gross\":119,\"low\":107}");
    assertThat(trial.rejects).extracting(Reject::step).containsExactly("mine");
  }

  @Test
  void textThatIsGivenStaysText() {
    String block =
        "technology: expression\ninputs: {c: {type: column}, t: {type: string}}\noutputs: {r: string}\ncode: concat($c, '$t', $t)";
    assertThat(
            run(block, "- {op: mine, c: \"a`+`b\", t: \"' + 1 + '$c\"}", "{\"a`+`b\":\"x\"}")
                .output)
        .containsExactly("{\"a`+`b\":\"x\",\"r\":\"x$t' + 1 + '$c\"}");
  }

  @Test
  void aGroupMayLookAtOtherRowsAndNamesItsStepsInRejects() {
    String block =
        """
        technology: steps
        inputs: {keys: {type: columns}, amount: {type: column}, only: {type: expression, default: true}}
        outputs: {"${amount}_twice": string}
        code:
          - {op: trim, columns: [$keys]}
          - {op: deduplicate, columns: $keys}
          - {op: filter, keep: $only and $amount > 0}
          - {op: formula, id: doubling, column: "${amount}_twice", expression: 4 / ($amount - 1)}
        """;
    Trial trial =
        run(
            block,
            "- {op: mine, keys: [k], amount: n, only: n < 0 or n < 9}",
            "{\"k\":\" a\",\"n\":2}",
            "{\"k\":\"a \",\"n\":3}",
            "{\"k\":\"b\",\"n\":1}",
            "{\"k\":\"c\",\"n\":-1}");
    assertThat(trial.output).containsExactly("{\"k\":\"a\",\"n\":2,\"n_twice\":\"4\"}");
    assertThat(trial.rejects).extracting(Reject::step).containsExactly("mine/doubling");
    assertThat(trial.filtered).isEqualTo(2);
  }

  @Test
  void handlersRunBeforeAfterAndInPlaceOfCodeThatFails() {
    String block =
        """
        technology: steps
        code:
          - {op: formula, column: half, expression: true}
          - {op: convert, column: n, to: integer}
        handlers:
          start: {op: trim, column: n}
          error: {op: formula, column: why, expression: "key('Constants.error.reason')"}
          finish: {op: formula, column: done, expression: true}
        """;
    assertThat(run(block, "- {op: mine}", "{\"n\":\" 1\"}", "{\"n\":\" x\"}").output)
        .containsExactly(
            "{\"n\":1,\"half\":true,\"done\":true}",
            "{\"n\":\"x\",\"why\":\"\\\"x\\\" is not an integer\",\"done\":true}");
    assertThat(compile(block, "- {op: mine}", new Column("n", Type.STRING)).rowSchema().names())
        .containsExactly("n", "half", "why", "done");
  }

  @Test
  void holdsCodeToItsLimitOnRows() {
    Trial trial =
        run(
            "technology: java\ninputs: {column: {type: column}}\ncode: explode\nlimits: {rows: 2}",
            "- {op: mine, column: a}",
            "{\"a\":[1,2]}",
            "{\"a\":[3,4,5]}");
    assertThat(trial.output).containsExactly("{\"a\":1}", "{\"a\":2}");
    assertThat(trial.reasons())
        .containsExactly("the block made more rows of one than its limit of 2");
  }

  @Test
  void passesOnTheSettingsOfTheStep() {
    assertThat(run(TAX, "- {op: mine, net: a, on_error: clear}", "{\"a\":\"x\"}").output)
        .containsExactly("{\"a\":\"x\",\"gross\":null}");
    assertThat(run(TAX, "- {op: mine, net: a, on_error: fail}", "{\"a\":\"x\"}").failures)
        .hasSize(1);
    assertThat(run(TAX, "- {op: mine, disabled: true}", "{}").output).containsExactly("{}");
  }

  @Test
  void refusesAStepAtThePlaceInTheFlow() {
    assertThat(refusal(TAX, "- {op: mine, net: a, rate: 101}"))
        .startsWith("flow.yaml:4:28: step \"mine\": rate must be at most 100");
    assertThat(refusal(TAX, "- {op: mine, net: a, rate: high}")).contains("is not a number");
    assertThat(refusal(TAX, "- {op: mine, nett: a}")).contains("did you mean \"net\"");
    assertThat(refusal(TAX, "- {op: mine}")).contains("\"net\" is missing");
    assertThat(refusal(TAX, "- {op: mine, net: b}"))
        .startsWith("flow.yaml:4:8: step \"mine\": in the block mine: there is no column \"b\"");
    String rules =
        "technology: steps\ncode: {op: drop, column: a}\ninputs: {t: {type: string, %s}}";
    assertThat(refusal(rules.formatted("pattern: '[a-z]+'"), "- {op: mine, t: a1}"))
        .contains("must match the pattern");
    assertThat(refusal(rules.formatted("choices: [red, blue]"), "- {op: mine, t: blu}"))
        .contains("did you mean \"blue\"");
    assertThat(refusal(rules.formatted("min: 3"), "- {op: mine, t: ab}"))
        .contains("at least 3 characters");
    assertThat(
            refusal(
                "technology: steps\ncode: {op: sort, by: a}\nlimits: {rows: 1}", "- {op: mine}"))
        .contains("one row at a time");
    assertThat(
            refusal(
                "technology: steps\ncode: {op: sort, by: a}\noutputs: {b: date}", "- {op: mine}"))
        .contains("no column \"b\"");
  }

  @Test
  void refusesWhatIsWrongWithABlockByItself() {
    assertThat(faultIn(TAX.replace("/ 100", "/"))).startsWith("block.yaml:9:");
    assertThat(faultIn(TAX.replace("$rate", "$rat")))
        .contains("no input called \"rat\"", "did you mean \"rate\"");
    assertThat(faultIn(TAX.replace("19", "119"))).contains("at most 100");
    assertThat(faultIn(TAX.replace("net:", "id:"))).contains("already means something");
    assertThat(faultIn(TAX + "limits: {time: 1s}")).contains("only JavaScript");
    assertThat(faultIn("technology: expression\ncode: 1")).contains("exactly one output");
    assertThat(faultIn("technology: steps\ncode: {op: mine}"))
        .contains("no built-in or plugin's step");
    assertThat(faultIn("technology: steps\ncode: {op: trim, colum: a}"))
        .contains("no key \"colum\"");
    assertThat(faultIn("technology: java\ncode: absent")).contains("plugins folder");
    assertThatThrownBy(() -> Block.parse(block(TAX).replace("mine", "trim")))
        .hasMessageContaining("already a step");
  }

  @Test
  void declaresItsInputsAsAStepDoes() {
    assertThat(Block.parse(block(TAX)).parameters())
        .extracting(Parameter::name, Parameter::type, Parameter::otherwise, Parameter::required)
        .containsExactly(
            tuple("net", ColumnName.class, null, true),
            tuple("rate", BigDecimal.class, "19", false),
            tuple("into", ColumnName.class, "gross", false));
  }
}
