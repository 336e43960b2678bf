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
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.NumberText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Step(
    op = "change_zone",
    plain = "Shows times in another time zone.",
    words = "timezone, time zone, utc, local time",
    category = Category.DATES,
    help =
        "Shows timestamps in another zone, or mends those that were read as UTC but measured"
            + " elsewhere. A timestamp is an instant and has no zone of its own, so with to the"
            + " result is ISO text that carries the offset.",
    suggestedFor = "date",
    examples = {
      @Example(
          step = "{op: change_zone, column: at, to: America/New_York}",
          input = "{\"at\":\"2026-07-15T10:00:00Z\"}",
          output = "{\"at\":\"2026-07-15T06:00:00-04:00\"}"),
      @Example(
          step = "{op: change_zone, column: at, from: Europe/Berlin}",
          input = {"{\"at\":\"2026-07-15 12:00\"}", "{\"at\":\"2026-03-29 02:30\"}"},
          output = "{\"at\":\"2026-07-15T10:00:00Z\"}",
          rejects = "\"2026-03-29T02:30\" does not exist in Europe/Berlin: a clock change skips it")
    })
record ChangeZone(
    @Inline Cells cells,
    @Shown(value = "They were measured in", hint = "Only if they were wrongly read as UTC.")
        @Param("The zone whose clocks really showed the time that a value has in UTC.")
        @Nullable ZoneId from,
    @Shown("Show them in") @Param("The zone to show it in.") @Nullable ZoneId to)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    if (from == null && to == null) {
      throw scope.refusal("to", "no zone is named", "give to, from or both");
    }
    Conversion measured =
        from == null ? null : new Conversion(Type.TIMESTAMP, NumberText.PLAIN, List.of(), from);
    TypeProbe.check(
        scope, cells.columns(), to == null ? "from" : "to", time -> change(time, measured));
    return cells.edit(
        scope,
        Takes.TIME,
        type -> to == null ? Type.TIMESTAMP : Type.STRING,
        time -> change(time, measured));
  }

  private Object change(Temporal time, @Nullable Conversion measured) {
    if (!(time instanceof Instant instant)) {
      return Failure.of(time, "is not a timestamp");
    }
    Object actual =
        measured == null
            ? instant
            : Objects.requireNonNull(
                measured.apply(LocalDateTime.ofInstant(instant, ZoneOffset.UTC).toString()));
    return to != null && actual instanceof Instant known
        ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(known.atZone(to))
        : actual;
  }
}
