package io.refinery.engine.steps.columns;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

@Step(
    op = "drop",
    plain = "Deletes columns.",
    words = "delete column, remove column, drop column, get rid of column",
    category = Category.COLUMNS,
    help = "Removes these columns.",
    examples =
        @Example(
            step = "{op: drop, column: session}",
            input = "{\"id\":1,\"session\":\"s-1\"}",
            output = "{\"id\":1}"))
record Drop(
    @Shown("Columns") @Param(value = "The columns to remove.", alias = "column")
        List<ColumnName> columns)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    List<Column> dropped = scope.columns(columns);
    scope.produce(scope.rowSchema().without(Set.copyOf(dropped)::contains));
    return RowAction.reshaping(
        shape -> {
          Set<Integer> gone =
              dropped.stream().map(column -> shape.find(column.name())).collect(Collectors.toSet());
          return shape.keep(position -> !gone.contains(position));
        });
  }
}
