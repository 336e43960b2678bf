package io.refinery.engine.steps.dates;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Dates;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.List;

@Step(
    op = "date_difference",
    plain = "Counts the days, or other units, between two dates.",
    words = "days between, age, duration, datediff, elapsed",
    category = Category.DATES,
    help =
        "Counts the whole units from one date or time to another. It is negative if they run"
            + " backwards, and null if either is null.",
    suggestedFor = "date",
    examples =
        @Example(
            step = "{op: date_difference, from: born, to: seen, unit: year, into: age}",
            input = "{\"born\":\"2000-03-01\",\"seen\":\"2026-02-28\"}",
            output = "{\"born\":\"2000-03-01\",\"seen\":\"2026-02-28\",\"age\":25}"))
record DateDifference(
    @Shown("From") @Param("The column to count from.") ColumnName from,
    @Shown("To") @Param("The column to count to.") ColumnName to,
    @Shown("Count in") @Param("What is counted.") Dates.Unit unit,
    @Shown("Name of the new column") @Param("The new column.") ColumnName into,
    @Shown(value = "Time zone", use = Shown.Use.RARE)
        @Param(value = "The zone whose calendar a timestamp follows.", otherwise = "UTC")
        ZoneId zone)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    Column first = Takes.TIME.column(scope, from);
    Column second = Takes.TIME.column(scope, to);
    if (Takes.TIME.typeIn(first) != Type.ANY
        && Takes.TIME.typeIn(second) != Type.ANY
        && (first.type() == Type.TIME) != (second.type() == Type.TIME)) {
      throw scope.refusal(
          "to",
          "one of these columns has a date, and the other only a time of day",
          "convert the one with a date to time");
    }
    TypeProbe.check(
        scope, List.of(from, to), "unit", time -> Dates.between(time, time, unit, zone));
    Slot starts = new Slot(first.name());
    Slot ends = new Slot(second.name());
    Takes<Temporal> firsts = Takes.TIME.in(first);
    Takes<Temporal> seconds = Takes.TIME.in(second);
    NewColumns result = new NewColumns(scope, List.of(into), Type.INTEGER, List.of(first, second));
    return row ->
        result.set(
            row,
            firsts.apply(
                starts,
                row,
                start -> seconds.apply(ends, row, end -> Dates.between(start, end, unit, zone))));
  }
}
