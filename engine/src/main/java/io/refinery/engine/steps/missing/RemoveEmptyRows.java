package io.refinery.engine.steps.missing;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "remove_empty_rows",
    plain = "Removes rows that are empty.",
    words = "delete blank rows, delete empty rows, remove blank rows, drop na, remove nulls",
    category = Category.MISSING,
    help =
        "Filters out rows whose cells are null, absent or empty text. White space is data, so trim"
            + " first if it should not count.",
    examples = {
      @Example(
          step = "{op: remove_empty_rows}",
          input = {"{\"id\":null,\"name\":\"\"}", "{\"id\":0,\"name\":null}"},
          output = "{\"id\":0,\"name\":null}"),
      @Example(
          step = "{op: remove_empty_rows, columns: [id, name], when: any}",
          input = {"{\"id\":1}", "{\"id\":2,\"name\":\"Acme\"}"},
          output = "{\"id\":2,\"name\":\"Acme\"}")
    })
record RemoveEmptyRows(
    @Shown(value = "Columns", hint = "Leave it empty to look at all.")
        @Param(
            value = "The columns to look at. The default is all that a row has.",
            alias = "column")
        @Nullable List<ColumnName> columns,
    @Shown(
            value = "Remove a row when",
            choices = {"all=All of them are empty", "any=Any of them is empty"})
        @Param(value = "How many of them must be empty.", otherwise = "all")
        Extent when)
    implements Operation {
  enum Extent {
    ALL,
    ANY
  }

  @Override
  public RowAction compile(Scope scope) {
    scope.mark(Footprint.Trait.FILTERS);
    List<Column> named = columns == null ? null : scope.columns(columns);
    return RowAction.perShape(
        shape ->
            remove(
                named == null
                    ? IntStream.range(0, shape.size()).toArray()
                    : named.stream().mapToInt(column -> shape.find(column.name())).toArray()));
  }

  private RowAction remove(int[] positions) {
    boolean any = when == Extent.ANY;
    return row -> {
      for (int position : positions) {
        Object value = position == Shape.ABSENT ? null : row.get(position);
        boolean empty = value == null || value.equals("");
        if (empty == any) {
          return Outcome.keepIf(!empty);
        }
      }
      return Outcome.keepIf(any && positions.length > 0);
    };
  }
}
