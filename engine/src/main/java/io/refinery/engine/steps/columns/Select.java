package io.refinery.engine.steps.columns;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.List;

@Step(
    op = "select",
    plain = "Keeps only the columns that you choose.",
    words = "keep columns, choose columns, pick columns",
    category = Category.COLUMNS,
    help = "Keeps only these columns, in this order.",
    examples =
        @Example(
            step = "{op: select, columns: [name, id]}",
            input = "{\"id\":1,\"session\":\"s-1\",\"name\":\"Acme\"}",
            output = "{\"name\":\"Acme\",\"id\":1}"))
record Select(
    @Shown("Columns") @Param(value = "The columns to keep.", alias = "column")
        List<ColumnName> columns)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    List<Column> kept = scope.columns(columns);
    scope.produce(
        new RowSchema(kept, RowSchema.Extent.COMPLETE), "left it out; select it there too");
    return RowAction.reshaping(
        shape ->
            shape.pick(
                kept.stream()
                    .mapToInt(column -> shape.find(column.name()))
                    .filter(position -> position != Shape.ABSENT)
                    .distinct()
                    .toArray()));
  }
}
