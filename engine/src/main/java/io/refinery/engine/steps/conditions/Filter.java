package io.refinery.engine.steps.conditions;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.BatchEvaluator;
import io.refinery.engine.batch.BooleanVector;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Failure;
import org.jspecify.annotations.Nullable;

@Step(
    op = "filter",
    plain = "Keeps or removes the rows that meet a condition.",
    words = "keep rows, remove rows, delete rows, drop rows, exclude, where, only, subset",
    category = Category.CONDITIONS,
    help =
        "Keeps or drops the rows for which a condition is true. Null is not true, so keep drops such a row and drop keeps it. A value from on_error stands in for the condition.",
    examples = {
      @Example(
          step = "{op: filter, drop: qty > 5}",
          input = {"{\"qty\":9}", "{\"qty\":null}", "{\"qty\":1}"},
          output = {"{\"qty\":null}", "{\"qty\":1}"}),
      @Example(
          step = "{op: filter, keep: \"city like 'O%' and since < '2015-01-01'\"}",
          input = {
            "{\"city\":\"Oslo\",\"since\":\"2012-05-01\"}",
            "{\"city\":\"Bern\",\"since\":\"2011-01-31\"}"
          },
          output = "{\"city\":\"Oslo\",\"since\":\"2012-05-01\"}")
    })
record Filter(
    @Shown(value = "Keep rows where", way = "Keep rows", builder = Shown.Builder.CONDITION)
        @Param("The condition that rows must meet to go on.")
        @Nullable Expression keep,
    @Shown(value = "Remove rows where", way = "Remove rows", builder = Shown.Builder.CONDITION)
        @Param("The condition on which rows are dropped.")
        @Nullable Expression drop)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    Expression given = keep == null ? drop : keep;
    if (given == null || (keep != null && drop != null)) {
      throw scope.refusal(
          "drop",
          "a filter takes either keep or drop",
          "write it like {op: filter, keep: qty > 0}");
    }
    scope.mark(Footprint.Trait.FILTERS);
    boolean keeps = keep != null;
    Term condition = given.condition(scope);
    boolean recovers = scope.recovers();
    Object fallback = scope.fallback(Type.BOOLEAN);
    RowAction onRows =
        row -> {
          Object truth = condition.evaluate(row);
          if (truth instanceof Failure failure) {
            if (!recovers) {
              return new Outcome.Rejected(null, failure.reason());
            }
            truth = fallback;
          }
          return Outcome.keepIf((truth instanceof Boolean met && met) == keeps);
        };
    BatchEvaluator truths = condition.onBatches();
    return truths == null
        ? onRows
        : RowAction.withBatches(
            onRows,
            batch -> {
              if (!(truths.evaluate(batch) instanceof BooleanVector met)) {
                return false;
              }
              met.filter(batch, keeps);
              return true;
            });
  }
}
