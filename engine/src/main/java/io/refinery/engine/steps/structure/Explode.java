package io.refinery.engine.steps.structure;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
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
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ListValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "explode",
    plain = "Makes a row for each item of a list.",
    words = "unnest, list to rows, split into rows, expand",
    category = Category.STRUCTURE,
    help =
        "Makes one row for each item of a list. A row whose list is empty or null stays, with"
            + " null, unless empty is drop.",
    suggestedFor = "list",
    examples = {
      @Example(
          step = "{op: explode, column: tags, position: n}",
          input = {"{\"tags\":[\"new\",\"sale\"],\"id\":1}", "{\"tags\":[],\"id\":2}"},
          output = {
            "{\"tags\":\"new\",\"n\":1,\"id\":1}",
            "{\"tags\":\"sale\",\"n\":2,\"id\":1}",
            "{\"tags\":null,\"n\":null,\"id\":2}"
          }),
      @Example(
          step = "{op: explode, column: tags, empty: drop}",
          input = {"{\"tags\":[\"new\"]}", "{\"tags\":[]}"},
          output = "{\"tags\":\"new\"}")
    })
record Explode(
    @Shown("Column") @Param("The column that holds lists.") ColumnName column,
    @Shown(value = "Number the items in", hint = "The name of a new column.", use = Shown.Use.RARE)
        @Param("A new column for each item's position, from 1.")
        @Nullable ColumnName position,
    @Shown(
            value = "A row without items",
            choices = {"keep=Stays, with a missing value", "drop=Is removed"},
            use = Shown.Use.RARE)
        @Param(
            value = "What becomes of a row whose list is empty, null or absent.",
            otherwise = "keep")
        Empty empty)
    implements Operation {
  enum Empty {
    KEEP,
    DROP
  }

  private static final Outcome NO_ROWS = new Outcome.Rows(List.of());
  private static final Takes<Object> LISTS = Takes.only(Type.LIST);

  @Override
  public RowAction compile(Scope scope) {
    scope.mark(Footprint.Trait.MULTIPLIES);
    if (empty == Empty.DROP) {
      scope.mark(Footprint.Trait.FILTERS);
    }
    Column lists = LISTS.column(scope, column);
    RowAction vacancy =
        NewColumns.reserve(scope, position == null ? List.of() : List.of(position), List.of());
    Column item = lists.contentsOrUnknown().itemOrAny();
    // on_error may put any value in an item's place.
    RowSchema rowSchema =
        scope
            .rowSchema()
            .with(
                scope.recovers()
                    ? new Column(lists.name(), Type.ANY)
                    : item.withName(lists.name()).describedAs(null, lists.description()));
    List<Column> columns = new ArrayList<>(rowSchema.columns());
    if (position != null) {
      columns.add(
          rowSchema.shape().find(lists.name()) + 1, new Column(position.text(), Type.INTEGER));
    }
    scope.produce(new RowSchema(columns, rowSchema.extent()));
    Slot slot = new Slot(lists.name());
    List<@Nullable Object> instead =
        scope.recovers() ? Collections.singletonList(scope.fallback(Type.ANY)) : null;
    return RowAction.all(
        List.of(vacancy, RowAction.perShape(shape -> explode(shape, slot, instead))));
  }

  private RowAction explode(Shape shape, Slot slot, @Nullable List<@Nullable Object> instead) {
    int place = shape.find(slot.name());
    if (place == Shape.ABSENT) {
      return row -> empty == Empty.DROP ? NO_ROWS : Outcome.KEEP;
    }
    List<String> added =
        position == null ? List.of(shape.name(place)) : List.of(shape.name(place), position.text());
    int[] others = IntStream.range(0, shape.size()).filter(other -> other != place).toArray();
    Narrowing narrowing = new Narrowing(shape, others, added, place);
    return row -> {
      Object value = LISTS.apply(slot, row, list -> list);
      Failure failure =
          value instanceof List<?> list ? narrowing.excess(list.size()) : (Failure) value;
      if (failure != null && instead == null) {
        return new Outcome.Rejected(slot.name(), failure.reason());
      }
      List<?> items = failure == null ? (List<?>) value : instead;
      if (items == null || items.isEmpty()) {
        return empty == Empty.DROP ? NO_ROWS : new Outcome.Rows(List.of(narrowing.of(row)));
      }
      List<Row> rows = new ArrayList<>(items.size());
      for (Object item : ListValue.cellsOf(items)) {
        Row made = narrowing.of(row);
        made.set(place, item);
        rows.add(made);
        if (position != null && failure == null) {
          made.set(place + 1, (long) rows.size());
        }
      }
      return new Outcome.Rows(rows);
    };
  }
}
