package io.refinery.engine.steps.missing;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Literal;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.List;

@Step(
    op = "fill_missing",
    category = Category.MISSING,
    help = "Puts a value where a cell is null or absent. Empty text is not missing.",
    examples =
        @Example(
            step = "{op: fill_missing, column: country, value: NO}",
            input = {"{\"country\":null}", "{\"country\":\"SE\"}"},
            output = {"{\"country\":\"NO\"}", "{\"country\":\"SE\"}"}))
record FillMissing(
    @Param(value = "The columns to fill.", alias = "column") List<ColumnName> columns,
    @Param("The value. It takes the column's type if it can.") Literal value)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    return scope.each(columns, column -> fill(column, scope));
  }

  private RowAction fill(Column column, Scope scope) {
    Object typed = value.as(column.type());
    boolean fits = !(typed instanceof Failure);
    Object filler = fits ? typed : value.value();
    Type type = fits ? column.type() : column.type().or(Values.typeOf(filler));
    Slot input = new Slot(column.name());
    Output output = scope.write(column.name(), type);
    return row -> input.get(row) == null ? output.set(row, filler) : Outcome.KEEP;
  }
}
