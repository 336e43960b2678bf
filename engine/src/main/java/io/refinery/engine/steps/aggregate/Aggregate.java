package io.refinery.engine.steps.aggregate;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.aggregate.Aggregation;
import io.refinery.engine.aggregate.CountedRows;
import io.refinery.engine.aggregate.CurrentFigures;
import io.refinery.engine.aggregate.Grouping;
import io.refinery.engine.aggregate.OpenWindows;
import io.refinery.engine.aggregate.RunningConstants;
import io.refinery.engine.aggregate.Summary;
import io.refinery.engine.aggregate.TotalsOfWindow;
import io.refinery.engine.aggregate.Window;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Composite;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.PerWindow;
import io.refinery.engine.step.Retention;
import io.refinery.engine.step.RowConstant;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Upstream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Step(
    op = "aggregate",
    plain = "Summarizes: one row for each group, with its totals.",
    words =
        "group by, summarize, summarise, summary, sum, total, average, mean, count, median, minimum, maximum, subtotal, sumif, countif, roll up",
    category = Category.AGGREGATE,
    help =
        "Makes one row for each group, in order of first appearance; null is a group too. Without"
            + " by and window there is always exactly one row. A row for which an argument cannot"
            + " be worked out is rejected and counts in no value.",
    examples = {
      @Example(
          step =
              "{op: aggregate, by: shop, values: {orders: count(), basket: 'round(sum(qty * price) / count(), 2)'}}",
          input = {
            "{\"shop\":\"a\",\"qty\":2,\"price\":1.25}",
            "{\"shop\":null,\"qty\":1,\"price\":4}",
            "{\"shop\":\"a\",\"qty\":1,\"price\":0.99}"
          },
          output = {
            "{\"shop\":\"a\",\"orders\":2,\"basket\":1.75}",
            "{\"shop\":null,\"orders\":1,\"basket\":4}"
          }),
      @Example(
          step = "{op: aggregate, window: {size: 1h, time: at}, values: {rows: count()}}",
          input = {
            "{\"at\":\"2026-01-31T09:00:00Z\"}",
            "{\"at\":\"2026-01-31T09:59:59Z\"}",
            "{\"at\":null}"
          },
          output =
              "{\"window_start\":\"2026-01-31T09:00:00Z\",\"window_end\":\"2026-01-31T10:00:00Z\",\"rows\":2}",
          rejects = "the time is missing")
    })
record Aggregate(
    @Shown(value = "One row for each", hint = "Leave it empty for one row in all.")
        @Param(value = "The columns that make a group.", otherwise = "[]")
        List<ColumnName> by,
    @Shown(value = "Totals", builder = Shown.Builder.TOTAL, starts = "{rows: count()}")
        @Param(
            value = "Each new column's name, and an expression over aggregate functions.",
            otherwise = "{}")
        Map<String, Expression> values,
    @Shown(
            value = "For each period of time",
            hint = "Adds the start and the end of the period as columns.",
            use = Shown.Use.MOSTLY_TOPIC)
        @Param("Groups by time too, and adds window_start and window_end.")
        @Nullable Window window,
    @Shown(
            value = "Keep every row, and call its totals",
            hint = "A later formula reads one as key('Constants.NAME.TOTAL').",
            use = Shown.Use.RARE)
        @Param(
            "Keeps every row, and gives the totals this name. A later step reads a total of the row's group as key('Constants.INTO.NAME'). On a topic, that is the total so far.")
        @Nullable String into,
    @Inline Retention retention)
    implements Composite {

  @Override
  public void expand(Scope scope, Parts parts) {
    Upstream upstream = scope.footprints().upstream();
    if (into == null && window == null && retention.retention() != null) {
      throw scope.refusal(
          "retention", "retention has no use without into or a window", "remove it");
    } else if (into != null || window != null || !upstream.hasChanges()) {
      parts.add(this::ofRows);
      return;
    } else if (upstream.isRemembered()) {
      throw scope.refusal(
          "op",
          "a change could not be taken back through the step above that looks at other rows",
          "aggregate the source's own rows; to aggregate those of that step, write them to a table for a job");
    }
    scope.footprints().begin();
    Grouping grouping = groupingIn(scope);
    Summary summary = new Summary(scope, values, new CurrentFigures.Rules(grouping));
    Footprint reads = scope.footprints().whole();
    parts.add(
        own -> {
          own.footprints().include(reads);
          return CountedRows.preparing(grouping, summary);
        });
    parts.add(
        own -> {
          own.mark(Footprint.Trait.COUNTS_NOTHING);
          return new CountedRows(grouping, summary);
        });
    parts.add(
        own -> {
          own.mark(Footprint.Trait.COUNTS_NOTHING);
          CurrentFigures figures =
              new CurrentFigures(grouping, summary, produce(own, grouping, summary));
          return own.isStream() ? figures : figures.bounded();
        });
  }

  private Action ofRows(Scope scope) {
    EventTime ofWindows = into == null && window == null ? PerWindow.timeOf(scope, by) : null;
    if (into == null && window == null && ofWindows == null) {
      scope.requireEnd(
          "aggregate without a window",
          PerWindow.orElse(
              scope,
              "add one, as in window: {size: 1m, time: at}, or add into for running values"));
    }
    Grouping grouping = groupingIn(scope);
    if (into != null) {
      return toConstants(scope, grouping, into);
    }
    Summary summary = new Summary(scope, values, grouping);
    RowSchema rowSchema = produce(scope, grouping, summary);
    if (!scope.isStream()) {
      return Aggregation.toRows(grouping, summary);
    } else if (ofWindows != null) {
      return new TotalsOfWindow(grouping, summary, rowSchema, ofWindows);
    }
    scope.note(
        scope.spanOf("window"),
        "on a stream, a row that comes after its window has closed is rejected, and a replay corrects the window; grace says how long one waits");
    return new OpenWindows(grouping, summary, rowSchema, retention.retention());
  }

  private Grouping groupingIn(Scope scope) {
    Grouping grouping = new Grouping(scope, by, window);
    if (values.isEmpty() && (into != null || grouping.rowSchema().columns().isEmpty())) {
      throw scope.refusal(
          "values", "there is nothing to work out", "write values: {rows: count()}");
    }
    return grouping;
  }

  private static RowSchema produce(Scope scope, Grouping grouping, Summary summary) {
    scope.mark(Footprint.Trait.SUMMARIZES);
    RowSchema rowSchema = grouping.rowSchema();
    for (Column column : summary.columns()) {
      if (rowSchema.find(column.name()) != null) {
        throw scope.refusal(
            "values",
            "the groups have a column \"" + column.name() + "\" already",
            "give the value another name");
      }
      rowSchema = rowSchema.with(column);
    }
    scope.produce(rowSchema, "aggregated the rows; add it to that step's by or values");
    return rowSchema;
  }

  private Action toConstants(Scope scope, Grouping grouping, String name) {
    if (name.isEmpty()
        || name.contains(".")
        || scope.constants().keySet().stream().anyMatch(name::equalsIgnoreCase)) {
      throw scope.refusal(
          "into", "into needs a name without dots that no other constant has", "choose another");
    } else if (window != null && window.overlaps()) {
      throw scope.refusal(
          "into", "these windows overlap, so a row has no one group", "remove every");
    } else if (window != null && window.gap() != null) {
      scope.requireEnd("into with sessions", "remove into, or give the window a size");
    }
    Summary summary = new Summary(scope, values, new ForEveryRow(grouping));
    Map<String, RowConstant> constants = new LinkedHashMap<>();
    for (Column column : summary.columns()) {
      constants.put(
          column.name(),
          new RowConstant(
              column.type(),
              row ->
                  row.origin().constants().get(name) instanceof Map<?, ?> all
                      ? all.get(column.name())
                      : null));
    }
    scope.supplyConstants(name, constants);
    Action action = Aggregation.toConstants(grouping, summary, name);
    if (scope.isStream()) {
      scope.note(
          scope.spanOf("into"), "on a stream, into gives each row its group's values so far");
      action = new RunningConstants(grouping, summary, name);
    }
    // Each window is a key of its own, and must outlast its rows.
    Retention kept =
        window == null || window.size() == null
            ? retention
            : retention.or(window.size().plusDays(30));
    return kept.bound(scope, action, summary.figures());
  }

  private record ForEveryRow(Grouping grouping) implements Summary.Rules {
    @Override
    public Term column(String name, Place place) {
      return grouping.column(name, place);
    }

    @Override
    public void keeps(Call call) {
      if (call.name().equals("list")) {
        throw call.place()
            .refusal("with into, every row would carry the whole list", "aggregate without into");
      } else if (call.scope().isStream()) {
        throw call.place()
            .refusal(
                "on a topic, "
                    + call.name()
                    + " would have to go through all earlier rows for each row",
                "aggregate by a window, without into");
      }
    }
  }
}
