package io.refinery.engine.steps.text;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Characters;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

@Step(
    op = "concatenate",
    plain = "Joins several columns into one text.",
    words = "merge columns, combine columns, concat, join text, unite, full name",
    category = Category.TEXT,
    help =
        "Joins columns into one text, each value as its input spelt it. Where all are null, so is"
            + " the result.",
    examples =
        @Example(
            step =
                "{op: concatenate, columns: [first, middle, last], separator: \" \", into: name}",
            input = "{\"first\":\"Ada\",\"middle\":null,\"last\":\"King\"}",
            output = "{\"first\":\"Ada\",\"middle\":null,\"last\":\"King\",\"name\":\"Ada King\"}"))
record Concatenate(
    @Shown("Columns") @Param(value = "The columns, in order.", alias = "column")
        List<ColumnName> columns,
    @Shown("Name of the new column") @Param("The new column, or one of those joined.")
        ColumnName into,
    @Shown("Put between them") @Param(value = "What goes between the values.", otherwise = "''")
        String separator,
    @Shown(
            value = "A missing value",
            use = Shown.Use.RARE,
            choices = {"skip=Is left out", "empty=Counts as empty text"})
        @Param(
            value = "Whether a null is left out with its separator, or counts as empty text.",
            otherwise = "skip")
        Nulls nulls)
    implements Operation {
  enum Nulls {
    SKIP,
    EMPTY
  }

  @Override
  public RowAction compile(Scope scope) {
    List<Column> inputs = scope.columns(columns);
    List<Slot> slots = columns.stream().map(scope::read).toList();
    NewColumns result = new NewColumns(scope, List.of(into), Type.STRING, inputs);
    return row -> result.set(row, join(slots, row));
  }

  private @Nullable Object join(List<Slot> slots, Row row) {
    StringJoiner joined = new StringJoiner(separator);
    boolean any = false;
    for (Slot slot : slots) {
      String text = slot.text(row);
      any |= text != null;
      if (text != null || nulls == Nulls.EMPTY) {
        joined.add(text == null ? "" : text);
      }
      if (joined.length() > Limits.TEXT_LENGTH) {
        return Characters.TOO_LONG;
      }
    }
    return any ? joined.toString() : null;
  }
}
