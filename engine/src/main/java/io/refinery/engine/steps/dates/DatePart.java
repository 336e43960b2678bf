package io.refinery.engine.steps.dates;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Dates;
import java.time.ZoneId;
import java.time.temporal.Temporal;

@Step(
    op = "date_part",
    plain = "Takes the year, month, weekday or another part of a date.",
    words = "year, month, day of week, weekday, hour, quarter, week number",
    category = Category.DATES,
    help =
        "Takes one part of a date or time, as an integer. Weeks are ISO's, and Monday is day 1."
            + " For the name of a month or day, use format_date.",
    suggestedFor = "date",
    examples =
        @Example(
            step = "{op: date_part, column: at, part: weekday, zone: Asia/Tokyo, into: day}",
            input = "{\"at\":\"2026-01-31T21:30:00Z\"}",
            output = "{\"at\":\"2026-01-31T21:30:00Z\",\"day\":7}"))
record DatePart(
    @Inline Cells cells,
    @Shown("Part") @Param("The part to take.") Dates.Part part,
    @Shown(value = "Time zone", use = Shown.Use.RARE)
        @Param(value = "The zone whose clock shows a timestamp.", otherwise = "UTC")
        ZoneId zone)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    TypeProbe.check(scope, cells.columns(), "part", this::take);
    return cells.derive(scope, Takes.TIME, Type.INTEGER, this::take);
  }

  private Object take(Temporal time) {
    return Dates.part(time, part, zone);
  }
}
