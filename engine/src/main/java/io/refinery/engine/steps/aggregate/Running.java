package io.refinery.engine.steps.aggregate;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.aggregate.RunningSummary;
import io.refinery.engine.aggregate.Summary;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.Retention;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Walk;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Step(
    op = "running",
    plain = "Adds a running total.",
    words = "cumulative, running sum, running total, balance, so far",
    category = Category.AGGREGATE,
    help =
        "Adds running totals: aggregates over the rows of a group so far, this one included. A"
            + " column outside an aggregate function is the row's own. A rejected row does not count.",
    examples =
        @Example(
            step = "{op: running, by: account, values: {balance: sum(amount)}}",
            input = {
              "{\"account\":1,\"amount\":10.50}",
              "{\"account\":2,\"amount\":3}",
              "{\"account\":1,\"amount\":-4}"
            },
            output = {
              "{\"account\":1,\"amount\":10.50,\"balance\":10.50}",
              "{\"account\":2,\"amount\":3,\"balance\":3}",
              "{\"account\":1,\"amount\":-4,\"balance\":6.50}"
            }))
record Running(
    @Shown(value = "Totals", builder = Shown.Builder.TOTAL)
        @Param("Each column to write, and an expression over aggregate functions.")
        Map<String, Expression> values,
    @Inline Walk walk,
    @Inline Retention retention)
    implements Operation {

  @Override
  public Action compile(Scope scope) {
    Walk.Route route = walk.routeOnAnyInput(scope, "running");
    if (values.isEmpty()) {
      throw scope.refusal(
          "values", "there is nothing to work out", "write values: {total: sum(qty)}");
    }
    Summary summary = new Summary(scope, values, new SoFar());
    List<Output> outputs =
        summary.columns().stream()
            .map(column -> scope.write(column.name(), column.type()))
            .toList();
    return retention.bound(
        scope, route.forwards(new RunningSummary(summary, outputs)), summary.figures());
  }

  private static final class SoFar implements Summary.Rules {
    @Override
    public @Nullable Term column(String name, Place place) {
      return null;
    }

    @Override
    public void keeps(Call call) {
      throw call.place()
          .refusal(
              call.name() + " would have to go through all earlier rows for each row",
              "for the whole group's value, use aggregate with into");
    }
  }
}
