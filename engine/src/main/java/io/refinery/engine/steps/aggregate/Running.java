package io.refinery.engine.steps.aggregate;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.aggregate.AggregateFunction;
import io.refinery.engine.aggregate.RunningSummary;
import io.refinery.engine.aggregate.SlidingSummary;
import io.refinery.engine.aggregate.Summary;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.Retention;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.WaitSettings;
import io.refinery.engine.step.Waits;
import io.refinery.engine.step.Walk;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Step(
    op = "running",
    plain = "Adds a running total.",
    words =
        "cumulative, running sum, running total, balance, so far, moving average, rolling, sliding",
    category = Category.AGGREGATE,
    help =
        "Adds running totals: aggregates over the rows of a group so far, this one included. A"
            + " column outside an aggregate function is the row's own. A rejected row does not count.",
    examples = {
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
          }),
      @Example(
          step = "{op: running, time: at, within: 1h, values: {last_hour: sum(n)}}",
          input = {
            "{\"at\":\"2026-01-31T09:00:00Z\",\"n\":5}",
            "{\"at\":\"2026-01-31T10:00:00Z\",\"n\":3}",
            "{\"at\":\"2026-01-31T10:30:00Z\",\"n\":1}"
          },
          output = {
            "{\"at\":\"2026-01-31T09:00:00Z\",\"n\":5,\"last_hour\":5}",
            "{\"at\":\"2026-01-31T10:00:00Z\",\"n\":3,\"last_hour\":8}",
            "{\"at\":\"2026-01-31T10:30:00Z\",\"n\":1,\"last_hour\":4}"
          })
    })
record Running(
    @Shown(value = "Totals", builder = Shown.Builder.TOTAL)
        @Param("Each column to write, and an expression over aggregate functions.")
        Map<String, Expression> values,
    @Inline Walk walk,
    @Shown(value = "Only the rows of the last", hint = "Leave it empty for all rows so far.")
        @Param("Counts only the rows of this long before the row's time, both ends included.")
        @Nullable Duration within,
    @Shown("Going by the time in")
        @Param("The column that within goes by. Rows are taken in the order of their times.")
        @Nullable ColumnName time,
    @Inline Waits waits,
    @Inline Retention retention)
    implements Operation {

  @Override
  public Action compile(Scope scope) {
    if (within != null || time != null) {
      return sliding(scope);
    }
    waits.refuseWithout(scope, "within");
    Walk.Route route = walk.routeOnAnyInput(scope, "running");
    Summary summary = summarize(scope, false);
    return retention.bound(
        scope,
        route.forwards(new RunningSummary(summary, outputsOf(summary, scope))),
        summary.figures());
  }

  private Action sliding(Scope scope) {
    if (within == null) {
      throw scope.refusal(
          "time", "time has no use without within", "add one, as in within: 1h, or use order");
    } else if (time == null) {
      throw scope.refusal("within", "within needs the column to go by", "add it, as in time: at");
    }
    scope.refuseBeside("within", "order", "retention");
    RowKey groups = RowKey.by(scope, walk.by());
    EventTime eventTime =
        EventTime.of(
            TimeColumn.of(scope, time),
            waits.waitSettings(scope, WaitSettings.DEFAULT.idle()),
            Duration.ZERO);
    Summary summary = summarize(scope, true);
    List<Output> outputs = outputsOf(summary, scope);
    return new SlidingSummary(
        groups,
        summary,
        outputs,
        Waits.bounded(scope, "within", within),
        eventTime,
        scope.rowSchema());
  }

  private Summary summarize(Scope scope, boolean slides) {
    if (values.isEmpty()) {
      throw scope.refusal(
          "values", "there is nothing to work out", "write values: {total: sum(qty)}");
    }
    return new Summary(scope, values, new SoFar(slides));
  }

  private static List<Output> outputsOf(Summary summary, Scope scope) {
    return summary.columns().stream()
        .map(column -> scope.write(column.name(), column.type()))
        .toList();
  }

  private record SoFar(boolean slides) implements Summary.Rules {
    @Override
    public @Nullable Term column(String name, Place place) {
      return null;
    }

    @Override
    public void calls(Call call) {
      if (slides) {
        AggregateFunction.requireRetractable(call, "the rows that leave its span");
      }
    }

    @Override
    public void keeps(Call call) {
      if (slides && SlidingSummary.canKeep(call)) {
        return;
      }
      throw call.place()
          .refusal(
              call.name() + " would have to go through all earlier rows for each row",
              "for the whole group's value, use aggregate with into");
    }
  }
}
