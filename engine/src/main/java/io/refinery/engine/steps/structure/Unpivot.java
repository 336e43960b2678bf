package io.refinery.engine.steps.structure;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "unpivot",
    plain = "Turns columns into rows.",
    words = "melt, columns to rows, wide to long, gather, fold, transpose",
    category = Category.STRUCTURE,
    help =
        "Turns columns into rows: each gives a row with its name and its value, after the other"
            + " columns. A record that has none of them stays as it is.",
    examples = {
      @Example(
          step = "{op: unpivot, columns: [jan, feb], name_into: month, value_into: sales}",
          input = "{\"shop\":\"A\",\"jan\":1.50,\"feb\":null}",
          output = {
            "{\"shop\":\"A\",\"month\":\"jan\",\"sales\":1.50}",
            "{\"shop\":\"A\",\"month\":\"feb\",\"sales\":null}"
          }),
      @Example(
          step = "{op: unpivot, keep: id, skip_nulls: true}",
          input = "{\"id\":1,\"red\":3,\"blue\":null}",
          output = "{\"id\":1,\"name\":\"red\",\"value\":3}")
    })
record Unpivot(
    @Shown(value = "Columns", way = "Choose those that become rows")
        @Param(value = "The columns that become rows.", alias = "column")
        @Nullable List<ColumnName> columns,
    @Shown(value = "Columns that stay", way = "Choose those that stay")
        @Param("The columns that stay, so that all others become rows.")
        @Nullable List<ColumnName> keep,
    @Shown("Column for their names")
        @Param(value = "The new column for their names.", otherwise = "name")
        ColumnName nameInto,
    @Shown("Column for their values")
        @Param(value = "The new column for their values.", otherwise = "value")
        ColumnName valueInto,
    @Shown("Make no row for a missing value")
        @Param(
            value = "Whether a null gives no row. A row with only nulls is then filtered out.",
            otherwise = "false")
        boolean skipNulls)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    scope.mark(Footprint.Trait.MULTIPLIES);
    scope.requireOneOf("columns", "column", "keep");
    List<ColumnName> listed = keep != null ? keep : Objects.requireNonNullElse(columns, List.of());
    List<Column> named = keep != null && keep.isEmpty() ? List.of() : scope.columns(listed);
    RowSchema rowSchema = scope.rowSchema();
    List<Column> turned =
        IntStream.of(turned(rowSchema.shape(), named))
            .mapToObj(rowSchema.columns()::get)
            .filter(
                column ->
                    named.stream()
                        .noneMatch(
                            kept ->
                                ColumnPath.leadsInto(scope.prefixOf(kept.name()), column.name())))
            .toList();
    // A default has no place in the flow that a message could point at.
    List<ColumnName> added =
        List.of(
            new ColumnName(nameInto.text(), scope.spanOf("name_into")),
            new ColumnName(valueInto.text(), scope.spanOf("value_into")));
    NewColumns.reserve(scope, added, turned);
    rowSchema = scope.rowSchema();
    boolean allKnown = keep == null || rowSchema.isClosed();
    Type type = turned.stream().map(Column::type).reduce(Type::or).orElse(Type.ANY);
    RowSchema rest = rowSchema.without(Set.copyOf(turned)::contains);
    scope.produce(
        (allKnown ? rest : new RowSchema(rest.columns(), RowSchema.Extent.COMPLETE))
            .with(new Column(nameInto.text(), Type.STRING))
            .with(new Column(valueInto.text(), allKnown ? type : Type.ANY)),
        "turned it into rows");
    return RowAction.perShape(shape -> unpivot(shape, turned(shape, named)));
  }

  private int[] turned(Shape shape, List<Column> named) {
    int[] positions =
        named.stream()
            .mapToInt(column -> shape.find(column.name()))
            .filter(position -> position != Shape.ABSENT)
            .distinct()
            .toArray();
    // An object of which a field stays cannot become a row as a whole.
    return keep == null
        ? positions
        : IntStream.of(allBut(shape, positions))
            .filter(at -> !shape.isOpen(shape.name(at)))
            .toArray();
  }

  private static int[] allBut(Shape shape, int[] positions) {
    Set<Integer> left = IntStream.of(positions).boxed().collect(Collectors.toSet());
    return IntStream.range(0, shape.size()).filter(position -> !left.contains(position)).toArray();
  }

  private RowAction unpivot(Shape shape, int[] turned) {
    int[] kept = allBut(shape, turned);
    List<String> added = List.of(nameInto.text(), valueInto.text());
    Narrowing narrowing = new Narrowing(shape, kept, added, kept.length);
    Failure excess = narrowing.excess(turned.length);
    Outcome verdict =
        excess == null
            ? NewColumns.admit(shape.pick(kept), added)
            : new Outcome.Rejected(null, excess.reason());
    if (verdict != Outcome.KEEP || turned.length == 0) {
      return row -> verdict;
    }
    return row -> {
      List<Row> rows = new ArrayList<>(turned.length);
      for (int position : turned) {
        if (!skipNulls || row.get(position) != null) {
          Row made = narrowing.of(row);
          made.set(kept.length, shape.ownName(position));
          made.setFrom(kept.length + 1, row, position);
          rows.add(made);
        }
      }
      return new Outcome.Rows(rows);
    };
  }
}
