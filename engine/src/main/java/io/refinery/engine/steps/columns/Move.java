package io.refinery.engine.steps.columns;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Refusal;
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
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "move",
    plain = "Moves columns to another place.",
    words = "reorder columns, rearrange columns, move column, position",
    category = Category.COLUMNS,
    help =
        "Moves columns to the start, to the end or next to another, in the order given. A record"
            + " that lacks that other column keeps its order.",
    examples = {
      @Example(
          step = "{op: move, column: id, to: start}",
          input = "{\"name\":\"Acme\",\"id\":1}",
          output = "{\"id\":1,\"name\":\"Acme\"}"),
      @Example(
          step = "{op: move, columns: [city, zip], after: id}",
          input = "{\"zip\":\"0150\",\"id\":1,\"name\":\"Acme\",\"city\":\"Oslo\"}",
          output = "{\"id\":1,\"city\":\"Oslo\",\"zip\":\"0150\",\"name\":\"Acme\"}")
    })
record Move(
    @Shown("Columns") @Param(value = "The columns to move.", alias = "column")
        List<ColumnName> columns,
    @Shown(
            value = "Place",
            way = "To the start or the end",
            choices = {"start=First", "end=Last"})
        @Param("The end of the row that they go to.")
        @Nullable End to,
    @Shown(value = "Before", way = "Before a column") @Param("The column that they go before.")
        @Nullable ColumnName before,
    @Shown(value = "After", way = "After a column") @Param("The column that they go after.")
        @Nullable ColumnName after)
    implements Operation {
  enum End {
    START,
    END
  }

  @Override
  public RowAction compile(Scope scope) {
    scope.requireOneOf("to", "before", "after");
    List<Column> moved = scope.columns(columns);
    ColumnName anchor = before == null ? after : before;
    if (anchor != null && moved.contains(scope.column(anchor))) {
      throw new Refusal(anchor.span(), "a column cannot move next to itself", "name another");
    }
    RowSchema rowSchema = scope.rowSchema();
    List<Column> reordered =
        IntStream.of(order(rowSchema.shape(), anchor)).mapToObj(rowSchema.columns()::get).toList();
    scope.produce(new RowSchema(reordered, rowSchema.extent()));
    return RowAction.reshaping(shape -> shape.pick(order(shape, anchor)));
  }

  private int[] order(Shape shape, @Nullable ColumnName anchor) {
    Set<Integer> moved = new LinkedHashSet<>();
    columns.forEach(column -> moved.add(shape.find(column.text())));
    moved.remove(Shape.ABSENT);
    List<Integer> order = new ArrayList<>(IntStream.range(0, shape.size()).boxed().toList());
    order.removeAll(moved);
    int place = to == End.START ? 0 : order.size();
    if (anchor != null) {
      int beside = order.indexOf(shape.find(anchor.text()));
      if (beside < 0) {
        return IntStream.range(0, shape.size()).toArray();
      }
      place = after == null ? beside : beside + 1;
    }
    order.addAll(place, moved);
    return order.stream().mapToInt(Integer::intValue).toArray();
  }
}
