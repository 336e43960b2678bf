package io.refinery.engine.steps.aggregate;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.aggregate.Grouping;
import io.refinery.engine.aggregate.PivotColumns;
import io.refinery.engine.aggregate.Pivoting;
import io.refinery.engine.aggregate.Summary;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Findings;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Literal;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.WholeAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

@Step(
    op = "pivot",
    plain = "Makes a column for each value of another, as a pivot table does.",
    words = "pivot table, crosstab, rows to columns, long to wide, spread, transpose",
    category = Category.STRUCTURE,
    help =
        "Makes one row for each group, and one column for each value of a column, both in order of"
            + " first appearance. A cell without rows is null. Null makes the column null, empty"
            + " text the column empty, and a name that is taken gets _2.",
    examples = {
      @Example(
          step = "{op: pivot, by: shop, column: month, value: sum(qty)}",
          input = {
            "{\"shop\":\"a\",\"month\":\"Jan\",\"qty\":1}",
            "{\"shop\":\"b\",\"month\":\"Feb\",\"qty\":2}",
            "{\"shop\":\"a\",\"month\":\"Jan\",\"qty\":4}"
          },
          output = {
            "{\"shop\":\"a\",\"Jan\":5,\"Feb\":null}",
            "{\"shop\":\"b\",\"Jan\":null,\"Feb\":2}"
          }),
      @Example(
          step = "{op: pivot, column: size, names: [S, M], value: count()}",
          input = {"{\"size\":\"M\"}", "{\"size\":\"XL\"}", "{\"size\":\"M\"}"},
          output = "{\"S\":null,\"M\":2}")
    })
record Pivot(
    @Shown("One row for each") @Param(value = "The columns that make a group.", otherwise = "[]")
        List<ColumnName> by,
    @Shown("One column for each value of") @Param("The column whose values become columns.")
        ColumnName column,
    @Shown(value = "In the cells", builder = Shown.Builder.TOTAL, starts = "count()")
        @Param("What a cell holds: an expression over aggregate functions.")
        Expression value,
    @Shown(value = "Only these values", use = Shown.Use.RARE)
        @Param(
            "The values that become columns; rows with others are filtered out. The default is all.")
        @Nullable List<Literal> names)
    implements Operation {

  @Override
  public WholeAction compile(Scope scope) {
    scope.requireEnd("pivot", "write the rows to a topic, and pivot a file of them");
    if (names != null && names.isEmpty()) {
      throw scope.refusal("names", "no value is listed", "leave names out to take all");
    }
    Grouping grouping = new Grouping(scope, by, null);
    scope.mark(Footprint.Trait.SUMMARIZES);
    Slot source = scope.read(column);
    Findings.requireKey(scope.column(column), column.span());
    Summary summary = new Summary(scope, Map.of("value", value), grouping);
    Supplier<PivotColumns> columns =
        () -> new PivotColumns(source, names, grouping.rowSchema(), column.span());
    List<Column> made = new ArrayList<>(grouping.rowSchema().columns());
    columns.get().names().forEach(name -> made.add(summary.columns().get(0).withName(name)));
    scope.produce(
        new RowSchema(made, names == null ? RowSchema.Extent.OPEN : RowSchema.Extent.NAMED),
        "pivoted the rows; add it to that step's by");
    return (workspace, onward) -> new Pivoting(grouping, summary, columns.get(), workspace, onward);
  }
}
