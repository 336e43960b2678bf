package io.refinery.engine.steps.rows;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.RowOrder;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.SortColumn;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.workspace.Sorter;
import java.util.List;

@Step(
    op = "sort",
    plain = "Puts the rows in order.",
    words = "order by, sort rows, ascending, descending, alphabetical, arrange",
    category = Category.ROWS,
    help =
        "Puts rows in order. Rows that tie keep their order, and nulls come last in both"
            + " directions. Numbers, times and IP addresses go by what they are, also as text, and words by code point."
            + " Mixed types go: booleans,"
            + " numbers, dates and timestamps, times, text, bytes, lists, objects.",
    examples =
        @Example(
            step = "{op: sort, by: [-qty, id]}",
            input = {
              "{\"id\":\"c\",\"qty\":9}",
              "{\"id\":\"d\",\"qty\":null}",
              "{\"id\":\"b\",\"qty\":10.5}",
              "{\"id\":\"a\",\"qty\":9}"
            },
            output = {
              "{\"id\":\"b\",\"qty\":10.5}",
              "{\"id\":\"a\",\"qty\":9}",
              "{\"id\":\"c\",\"qty\":9}",
              "{\"id\":\"d\",\"qty\":null}"
            }))
record Sort(
    @Shown("Sort by") @Param("The columns to sort by. Write -name for descending.")
        List<SortColumn> by)
    implements Operation {

  @Override
  public WholeAction compile(Scope scope) {
    scope.requireEnd("sort", "a topic keeps each key's records in order; to sort, run on a file");
    scope.mark(Footprint.Trait.COUNTS_NOTHING);
    RowOrder order = new RowOrder(scope, "by", by);
    return (workspace, onward) ->
        new WholeAction.Gathering() {
          private final Sorter rows = workspace.sorter();
          private final RowOrder.Pass pass = order.pass();

          @Override
          public void add(Row row) {
            rows.add(pass.bytes(row), workspace.park(row));
          }

          @Override
          public void finish() {
            pass.finish();
            Regrouping.passOn(rows, workspace, onward);
          }
        };
  }
}
