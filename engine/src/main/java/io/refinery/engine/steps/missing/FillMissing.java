package io.refinery.engine.steps.missing;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.batch.Vector;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Literal;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.Retention;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.step.Walk;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "fill_missing",
    plain = "Fills the empty cells of a column.",
    words =
        "fill blanks, fill down, fill empty, replace null, default value, impute, coalesce, forward fill",
    category = Category.MISSING,
    help =
        "Puts a value, or that of another column or row, where a cell is null or absent. Empty text is not missing.",
    examples = {
      @Example(
          step = "{op: fill_missing, column: country, value: NO}",
          input = {"{\"country\":null}", "{\"country\":\"SE\"}"},
          output = {"{\"country\":\"NO\"}", "{\"country\":\"SE\"}"}),
      @Example(
          step = "{op: fill_missing, column: phone, from: [mobile, office]}",
          input = {"{\"phone\":null,\"office\":\"555-0100\"}", "{\"mobile\":null}"},
          output = {"{\"phone\":\"555-0100\",\"office\":\"555-0100\"}", "{\"mobile\":null}"}),
      @Example(
          step = "{op: fill_missing, column: price, carry: previous, by: item}",
          input = {
            "{\"item\":1,\"price\":5}",
            "{\"item\":2,\"price\":null}",
            "{\"item\":1,\"price\":null}"
          },
          output = {
            "{\"item\":1,\"price\":5}",
            "{\"item\":2,\"price\":null}",
            "{\"item\":1,\"price\":5}"
          }),
      @Example(
          step = "{op: fill_missing, column: v, carry: next}",
          input = {"{\"v\":null}", "{\"v\":null}", "{\"v\":3}", "{\"v\":null}"},
          output = {"{\"v\":3}", "{\"v\":3}", "{\"v\":3}", "{\"v\":null}"})
    })
record FillMissing(
    @Inline Cells cells,
    @Shown(value = "Value", way = "With a value")
        @Param("The value. It takes the column's type if it can.")
        @Nullable Literal value,
    @Shown(
            value = "Take it from",
            hint = "The first of these that has a value.",
            way = "From another column")
        @Param(
            value = "Other columns, of which the first that is not null fills.",
            otherwise = "[]")
        List<ColumnName> from,
    @Shown(
            value = "Take it from the",
            way = "From another row",
            choices = {"previous=Row above", "next=Row below"})
        @Param("Takes the nearest value before or after, within the row's group.")
        @Nullable Carry carry,
    @Inline Walk walk,
    @Inline Retention retention)
    implements Operation {
  enum Carry {
    PREVIOUS,
    NEXT
  }

  @Override
  public Action compile(Scope scope) {
    scope.refuseBeside("value", "carry", "by", "order", "retention");
    scope.refuseBeside("from", "carry", "by", "order", "retention");
    if (carry == Carry.PREVIOUS) {
      Walk.Route route = walk.routeOnAnyInput(scope, "carry");
      CarryForward carrying = new CarryForward(scope, cells);
      return retention.bound(scope, route.forwards(carrying), carrying.fingerprint());
    } else if (carry == Carry.NEXT) {
      if (retention.retention() != null) {
        throw scope.refusal("retention", "retention does not go with carry: next", "remove it");
      }
      return walk.route(scope, "carry: next").backwards(new CarryForward(scope, cells));
    } else if (value == null) {
      scope.requireOneOf("value", "from", "carry");
    } else if (!from.isEmpty()) {
      throw scope.refusal(
          "from",
          "from does not go with value",
          "fill from the columns, then with the value in a second step");
    }
    return cells.each(
        scope,
        Takes.ANYTHING,
        column -> value == null ? fillFromColumns(column, scope) : fill(column, value, scope));
  }

  private static RowAction fill(Column column, Literal value, Scope scope) {
    Object typed = value.as(column.type());
    boolean fits = !(typed instanceof Failure);
    Object filler = fits ? typed : value.value();
    Type type = fits ? column.type() : column.type().or(Values.typeOf(filler));
    Slot input = new Slot(column.name());
    Output output = scope.write(column.name(), type);
    return RowAction.withBatches(
        row -> input.get(row) == null ? output.set(row, filler) : Outcome.KEEP,
        batch -> {
          Vector given = batch.values(input);
          Vector fillers = Vector.of(filler, batch);
          Vector filled = given == null || fillers == null ? null : given.orElse(fillers);
          return given != null
              && filled != null
              && output.set(batch, filled, given.rowsWhere(batch, true));
        });
  }

  private RowAction fillFromColumns(Column column, Scope scope) {
    List<Column> sources = scope.columns(from);
    Type type = sources.stream().map(Column::type).reduce(column.type(), Type::or);
    scope.produce(scope.rowSchema().with(column.withType(type)));
    Slot target = new Slot(column.name());
    List<Slot> fillers = sources.stream().map(source -> new Slot(source.name())).toList();
    return row -> {
      for (int i = 0; i < fillers.size() && target.get(row) == null; i++) {
        if (fillers.get(i).get(row) != null) {
          target.setFrom(row, fillers.get(i));
        }
      }
      return Outcome.KEEP;
    };
  }
}
