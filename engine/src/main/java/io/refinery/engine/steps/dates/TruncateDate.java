package io.refinery.engine.steps.dates;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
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
    op = "truncate_date",
    plain = "Moves dates back to the start of their month, week or the like.",
    words = "start of month, round date, remove time, first of month",
    category = Category.DATES,
    help = "Moves dates and times back to the start of their year, week, hour or the like.",
    suggestedFor = "date",
    examples = {
      @Example(
          step = "{op: truncate_date, column: day, unit: week}",
          input = "{\"day\":\"2026-01-01\"}",
          output = "{\"day\":\"2025-12-29\"}"),
      @Example(
          step = "{op: truncate_date, column: at, unit: day, zone: Europe/Berlin}",
          input = "{\"at\":\"2026-07-15T10:00:00Z\"}",
          output = "{\"at\":\"2026-07-14T22:00:00Z\"}")
    })
record TruncateDate(
    @Inline Cells cells,
    @Shown("To the start of the") @Param("What to go to the start of. Weeks start on Monday.")
        Dates.Unit unit,
    @Shown(value = "Time zone", use = Shown.Use.RARE)
        @Param(value = "The zone whose clock shows a timestamp.", otherwise = "UTC")
        ZoneId zone)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    TypeProbe.check(scope, cells.columns(), "unit", this::truncate);
    return cells.edit(scope, Takes.TIME, type -> type, this::truncate);
  }

  private Object truncate(Temporal time) {
    return Dates.truncate(time, unit, zone);
  }
}
