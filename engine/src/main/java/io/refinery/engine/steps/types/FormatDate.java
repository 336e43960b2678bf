package io.refinery.engine.steps.types;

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
import io.refinery.engine.steps.dates.TypeProbe;
import io.refinery.engine.value.Dates;
import io.refinery.engine.value.TimePattern;
import java.time.ZoneId;
import java.time.temporal.Temporal;

@Step(
    op = "format_date",
    plain = "Writes dates in the form that you choose.",
    words = "date format, date to text, month name, day name",
    category = Category.TYPES,
    help = "Writes dates, times and timestamps as text. Months and days are named in English.",
    suggestedFor = "date",
    examples =
        @Example(
            step = "{op: format_date, column: at, format: \"d MMM yyyy, HH:mm\", zone: Asia/Tokyo}",
            input = "{\"at\":\"2026-01-31T21:30:00Z\"}",
            output = "{\"at\":\"1 Feb 2026, 06:30\"}"))
record FormatDate(
    @Inline Cells cells,
    @Shown(
            value = "Written as",
            hint = "d is the day, M the month and y the year, as in d MMM yyyy.")
        @Param(
            "A java.time pattern, iso, epoch_seconds, epoch_millis, epoch_micros or epoch_nanos.")
        TimePattern format,
    @Shown(value = "Time zone", use = Shown.Use.RARE)
        @Param(value = "The zone whose clock shows a timestamp.", otherwise = "UTC")
        ZoneId zone)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    TypeProbe.check(scope, cells.columns(), "format", this::write);
    return cells.derive(scope, Takes.TIME, Type.STRING, this::write);
  }

  private Object write(Temporal time) {
    return format.format(Dates.seenFrom(time, zone));
  }
}
