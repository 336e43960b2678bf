package io.refinery.engine.steps.columns;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import java.util.List;

@Step(
    op = "copy",
    plain = "Makes a copy of a column.",
    words = "duplicate column, copy column, clone",
    category = Category.COLUMNS,
    help = "Adds a copy of a column at the end, with the same spelling, meaning and description.",
    examples =
        @Example(
            step = "{op: copy, column: price, into: list_price}",
            input = {"{\"price\":1.5e3,\"id\":1}", "{\"id\":2}"},
            output = {"{\"price\":1.5e3,\"id\":1,\"list_price\":1.5e3}", "{\"id\":2}"}))
record Copy(
    @Shown("Columns") @Param(value = "The columns to copy.", alias = "column")
        List<ColumnName> columns,
    @Shown("Names of the copies") @Param("The names of the copies, one for each.")
        List<ColumnName> into)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    if (into.isEmpty()) {
      throw scope.refusal("into", "the copy has no name", "name one for each column");
    }
    scope.columns(columns);
    RowAction vacancy = NewColumns.reserve(scope, into, List.of());
    RowAction copying =
        new Cells(columns, into).each(scope, Takes.ANYTHING, column -> row -> Outcome.KEEP);
    return RowAction.all(List.of(vacancy, copying));
  }
}
