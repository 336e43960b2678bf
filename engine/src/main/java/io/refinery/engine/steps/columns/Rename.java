package io.refinery.engine.steps.columns;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.ArrayList;
import java.util.List;

@Step(
    op = "rename",
    category = Category.COLUMNS,
    help = "Gives a column another name. It keeps its place.",
    examples =
        @Example(
            step = "{op: rename, column: amt, to: Total Cost}",
            input = "{\"amt\":12.50,\"id\":1}",
            output = "{\"Total Cost\":12.50,\"id\":1}"))
record Rename(@Param("The column.") ColumnName column, @Param("Its new name.") ColumnName to)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    Column old = scope.column(column);
    Column taken = scope.heading().find(to.text());
    if (taken != null && !taken.equals(old)) {
      throw new Refusal(
          to.span(),
          "there is already a column \"" + taken.name() + "\"",
          "drop or rename that one first; names must differ in more than case");
    }
    scope.produce(
        scope.heading().replacing(old.name(), old.withName(to.text())),
        "renamed it to \"" + to.text() + "\"");
    PerShape<RowAction> actions = new PerShape<>(shape -> rename(shape, old.name()));
    return row -> actions.of(row.shape()).apply(row);
  }

  private RowAction rename(Shape shape, String from) {
    int position = shape.find(from);
    int clash = shape.find(to.text());
    if (position == Shape.ABSENT) {
      return row -> Outcome.KEEP;
    } else if (clash != Shape.ABSENT && clash != position) {
      Outcome rejected =
          new Outcome.Rejected(
              from, "the record already has a field \"" + shape.name(clash) + "\"");
      return row -> rejected;
    }
    List<String> names = new ArrayList<>(shape.names());
    names.set(position, to.text());
    Shape renamed = shape.named(names);
    return row -> {
      row.reshape(renamed);
      return Outcome.KEEP;
    };
  }
}
