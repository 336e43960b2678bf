package io.refinery.engine.steps.types;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.NumberVector;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.inference.Form;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.DecimalMark;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.TimePattern;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

@Step(
    op = "convert",
    plain = "Changes a column's type, such as from text to a number or a date.",
    words = "change type, to number, to date, to text, parse date, text to number, cast, data type",
    category = Category.TYPES,
    help =
        "Gives values another type, and never rounds, wraps or guesses. Unless the type is string,"
            + " white space around a value is ignored, and NA, N/A, #N/A, NULL, \\N and empty text"
            + " become null. (12.45) and 5.00- are negative numbers.",
    suggestedFor = {
      "integer",
      "decimal",
      "decimal_comma",
      "grouped_number",
      "boolean",
      "date",
      "unparsed_date"
    },
    examples = {
      @Example(
          step = "{op: convert, column: price, to: decimal, decimal_mark: \",\"}",
          input = {"{\"price\":\"1 245,21\"}", "{\"price\":\"12,5 kg\"}"},
          output = "{\"price\":1245.21}",
          rejects = "\"12,5 kg\" is not a decimal"),
      @Example(
          step =
              "{op: convert, column: at, to: timestamp, format: [dd.MM.yyyy HH:mm, epoch_seconds],"
                  + " zone: Europe/Berlin}",
          input = {"{\"at\":\"15.07.2026 12:00\"}", "{\"at\":1769851800}"},
          output = {"{\"at\":\"2026-07-15T10:00:00Z\"}", "{\"at\":\"2026-01-31T09:30:00Z\"}"})
    })
record Convert(
    @Inline Cells cells,
    @Shown(
            value = "New type",
            choices = {
              "string=Text",
              "boolean=True or false",
              "integer=Whole number",
              "decimal=Decimal number",
              "double=Floating-point number",
              "date=Date",
              "time=Time of day",
              "timestamp=Date and time",
              "bytes=Bytes",
              "list=List",
              "object=Object",
              "any=Any"
            })
        @Param("The type that they get.")
        Type to,
    @Shown(
            value = "How they are written",
            hint = "Such as dd/MM/yyyy. Give several if they differ.",
            when = "to=date,time,timestamp")
        @Param(
            value =
                "How dates and times are written: java.time patterns, iso, epoch_seconds,"
                    + " epoch_millis, epoch_micros or epoch_nanos, tried in order.",
            otherwise = "[]")
        List<TimePattern> format,
    @Shown(value = "Time zone", hint = "For times that name none.", when = "to=date,time,timestamp")
        @Param("Where a time without an offset was measured. The default is UTC.")
        @Nullable ZoneId zone,
    @Shown(value = "Sign before the fraction", when = "to=integer,decimal,double")
        @Param(
            "The sign before a fraction. With it, digits may also stand in groups, as in 1 245,21.")
        @Nullable DecimalMark decimalMark)
    implements Operation {
  /** Meanings that say how text is written, and so end with its conversion. */
  private static final Set<String> SPELLINGS =
      Set.of("decimal_comma", "grouped_number", "unparsed_date");

  @Override
  public RowAction compile(Scope scope) {
    boolean temporal = to == Type.DATE || to == Type.TIME || to == Type.TIMESTAMP;
    if (!temporal && (!format.isEmpty() || zone != null)) {
      String parameter = zone == null ? "format" : "zone";
      throw scope.refusal(
          parameter, parameter + " is for converting to date, time or timestamp", "remove it");
    }
    Conversion conversion =
        new Conversion(to, numbers(scope), format, zone == null ? ZoneOffset.UTC : zone);
    return cells.each(scope, Takes.ANYTHING, column -> convert(column, conversion, scope));
  }

  private NumberText numbers(Scope scope) {
    if (decimalMark == null) {
      return NumberText.PLAIN;
    } else if (!to.isNumber()) {
      throw scope.refusal(
          "decimal_mark", "decimal_mark is for converting to a number", "remove it");
    }
    return decimalMark.numbers();
  }

  private RowAction convert(Column column, Conversion conversion, Scope scope) {
    // The user's word on how cells are written beats inference's: 1.245 may be a thousand and more.
    boolean rereads = decimalMark != null || zone != null || !format.isEmpty();
    Slot input = new Slot(column.name());
    TextOrder dates = Finding.orderOfDates(column.finding());
    if (to != Type.STRING && SPELLINGS.contains(String.valueOf(column.meaning()))) {
      scope.produce(scope.rowSchema().with(column.withoutMeaning()));
    }
    Output output = scope.write(column.name(), to);
    Findings.declare(scope, column.name(), to);
    RowAction onRows =
        row -> {
          Object value =
              to == Type.STRING
                  ? input.text(row)
                  : rereads ? input.uninferred(row) : input.get(row);
          if (value == null && to == Type.DOUBLE && input.position(row) != Shape.ABSENT) {
            // Among a file's numbers NaN is missing, but a double can hold it.
            String spelling = row.spelling(input.position(row));
            value = spelling != null && Form.isNotANumber(spelling) ? spelling : null;
          }
          if (value == null) {
            return Outcome.KEEP;
          }
          // Taking only the days past the 12th would hide that the step lacks a format.
          return output.set(
              row, dates.isOfDates() ? conversion.apply(value, dates) : conversion.apply(value));
        };
    return RowAction.withBatches(
        onRows,
        batch -> {
          Vector given = rereads ? batch.uninferred(input) : batch.values(input);
          Vector numbers = given == null ? null : NumberVector.convert(batch, given, conversion);
          return numbers != null && output.set(batch, numbers, numbers.rowsWhere(batch, false));
        });
  }
}
