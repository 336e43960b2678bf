package io.refinery.engine.steps.conditions;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.expression.Vocabulary;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "assert",
    plain = "Rejects the rows that break a rule, with your reason.",
    words = "rule, check, require, must, quality, constraint",
    category = Category.CONDITIONS,
    help =
        "Rejects the rows for which a condition is not true, null included, with your own reason. With a column, on_error can mend that cell instead.",
    examples = {
      @Example(
          step = "{op: assert, that: qty > 0, message: an order needs a quantity}",
          input = {"{\"qty\":2}", "{\"qty\":0}"},
          output = "{\"qty\":2}",
          rejects = "an order needs a quantity"),
      @Example(
          step = "{op: assert, columns: [low, high], that: $col < 60, on_error: clear}",
          input = "{\"low\":12,\"high\":999}",
          output = "{\"low\":12,\"high\":null}")
    })
record Assert(
    @Shown(value = "Every row must meet", builder = Shown.Builder.CONDITION)
        @Param(value = "The condition that every row must meet.", alias = "expression")
        Expression that,
    @Shown("Reason for the others")
        @Param("The reason that a reject gives. The default quotes the condition.")
        @Nullable String message,
    @Shown(value = "Check each of these as $col", use = Shown.Use.RARE)
        @Param(
            value = "The columns to check in turn, each as $col. A reject names the one at fault.",
            alias = "column")
        @Nullable List<ColumnName> columns)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    Failure unmet = new Failure(message == null ? "this is not true: " + that.text() : message);
    if (columns != null) {
      return scope.each(columns, column -> check(column, unmet, scope));
    } else if (scope.recovers()) {
      throw scope.refusal(
          "on_error",
          "this step has no cell to put a value in",
          "give it a column, or use reject or fail");
    }
    Term condition = that.condition(scope);
    return row -> {
      Failure fault = fault(condition.evaluate(row), unmet);
      return fault == null ? Outcome.KEEP : new Outcome.Rejected(null, fault.reason());
    };
  }

  private RowAction check(Column column, Failure unmet, Scope scope) {
    Term condition = that.compile(scope, Vocabulary.writing(column.name())).asCondition();
    Output output = scope.guard(column);
    return row -> {
      Failure fault = fault(condition.evaluate(row), unmet);
      return fault == null ? Outcome.KEEP : output.set(row, fault);
    };
  }

  private static @Nullable Failure fault(@Nullable Object truth, Failure unmet) {
    if (truth instanceof Failure failure) {
      return new Failure(unmet.reason() + " (" + failure.reason() + ")");
    }
    return truth instanceof Boolean met && met ? null : unmet;
  }
}
