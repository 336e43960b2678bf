package io.refinery.engine.steps.dates;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Dates;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Step(
    op = "add_to_date",
    plain = "Moves dates forward or back.",
    words = "add days, subtract days, add months, shift date, due date",
    category = Category.DATES,
    help =
        "Moves dates and times on, or back for a negative amount. Days and longer units follow the"
            + " calendar: a month after 31 January is the end of February, and a day keeps the time"
            + " of day across a clock change.",
    suggestedFor = "date",
    examples = {
      @Example(
          step = "{op: add_to_date, column: day, amount: 1, unit: month}",
          input = "{\"day\":\"2026-01-31\"}",
          output = "{\"day\":\"2026-02-28\"}"),
      @Example(
          step = "{op: add_to_date, column: sent, amount_from: terms, unit: day, into: due}",
          input = "{\"sent\":\"2026-01-31\",\"terms\":14}",
          output = "{\"sent\":\"2026-01-31\",\"terms\":14,\"due\":\"2026-02-14\"}")
    })
record AddToDate(
    @Inline Cells cells,
    @Shown(value = "Add", hint = "A negative number goes back.", way = "By a number")
        @Param("How many units to add.")
        @Nullable Long amount,
    @Shown(value = "Add what is in", way = "By a column")
        @Param("The column that says how many. Where it is null, so is the result.")
        @Nullable ColumnName amountFrom,
    @Shown("Unit") @Param("What is counted.") Dates.Unit unit,
    @Shown(value = "Time zone", use = Shown.Use.RARE)
        @Param(value = "The zone whose calendar a timestamp follows.", otherwise = "UTC")
        ZoneId zone)
    implements Operation {
  private static final Conversion TO_INTEGER = Conversion.to(Type.INTEGER);

  @Override
  public RowAction compile(Scope scope) {
    scope.requireOneOf("amount", "amount_from");
    TypeProbe.check(scope, cells.columns(), "unit", time -> Dates.add(time, 0, unit, zone));
    if (amountFrom == null) {
      long fixed = Objects.requireNonNull(amount);
      return cells.edit(
          scope, Takes.TIME, type -> type, time -> Dates.add(time, fixed, unit, zone));
    }
    Slot amounts = new Slot(Takes.NUMBER.column(scope, amountFrom).name());
    return cells.each(
        scope,
        Takes.TIME,
        column -> {
          Slot input = new Slot(column.name());
          Output output = scope.write(column.name(), Takes.TIME.typeIn(column));
          Takes<Temporal> times = Takes.TIME.in(column);
          return row ->
              input.get(row) == null
                  ? Outcome.KEEP
                  : output.set(row, add(times, input, amounts, row));
        });
  }

  private @Nullable Object add(Takes<Temporal> times, Slot input, Slot amounts, Row row) {
    Object count = Takes.NUMBER.apply(amounts, row, TO_INTEGER::apply);
    return count instanceof Long whole
        ? times.apply(input, row, time -> Dates.add(time, whole, unit, zone))
        : count;
  }
}
