package io.refinery.engine.steps.structure;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ObjectValue;
import io.refinery.engine.value.ValueSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

@Step(
    op = "nest",
    plain = "Gathers columns into one object or list.",
    words = "struct, bundle, to json",
    category = Category.STRUCTURE,
    help =
        "Replaces columns with one object or list that holds them, where the first of them stood."
            + " A column that a record lacks is left out of an object, and is null in a list.",
    examples = {
      @Example(
          step = "{op: nest, columns: [city, zip], into: address}",
          input = {"{\"city\":\"Oslo\",\"id\":1,\"zip\":\"0150\"}", "{\"id\":2}"},
          output = {"{\"address\":{\"city\":\"Oslo\",\"zip\":\"0150\"},\"id\":1}", "{\"id\":2}"}),
      @Example(
          step = "{op: nest, columns: [lon, lat], into: point, to: list}",
          input = "{\"lat\":59.91,\"lon\":10.75}",
          output = "{\"point\":[10.75,59.91]}")
    })
record Nest(
    @Shown("Columns") @Param(value = "The columns, in order.", alias = "column")
        List<ColumnName> columns,
    @Shown("Name of the new column") @Param("The new column.") ColumnName into,
    @Shown("Gather them in") @Param(value = "What holds them.", otherwise = "object") Container to)
    implements Operation {
  enum Container {
    OBJECT,
    LIST
  }

  @Override
  public RowAction compile(Scope scope) {
    List<Column> members = scope.columns(columns);
    RowAction vacancy = NewColumns.reserve(scope, List.of(into), members);
    RowSchema rowSchema = scope.rowSchema();
    List<Column> rest = new ArrayList<>(rowSchema.without(Set.copyOf(members)::contains).columns());
    rest.add(
        first(positions(rowSchema.shape(), members)),
        new Column(into.text(), to == Container.LIST ? Type.LIST : Type.OBJECT));
    scope.produce(new RowSchema(rest, rowSchema.extent()), "nested it in \"" + into.text() + "\"");
    return RowAction.all(
        List.of(vacancy, RowAction.perShape(shape -> nest(shape, positions(shape, members)))));
  }

  private RowAction nest(Shape shape, int[] positions) {
    int place = first(positions);
    if (place == Shape.ABSENT) {
      return row -> Outcome.KEEP;
    }
    Set<Integer> gone = IntStream.of(positions).boxed().collect(Collectors.toSet());
    Shape others = shape.keep(position -> !gone.contains(position));
    Outcome verdict = NewColumns.admit(others, List.of(into.text()));
    Shape nested = others.with(List.of(into.text()), place);
    int[] present = IntStream.of(positions).filter(at -> at != Shape.ABSENT).distinct().toArray();
    List<String> names = memberNames(shape, present);
    return row -> {
      if (verdict == Outcome.KEEP) {
        Object value =
            to == Container.LIST
                ? list(row, positions)
                : ObjectValue.of(names, IntStream.of(present).mapToObj(row::cell).toArray());
        if (ValueSize.bounded(value) instanceof Failure excess) {
          return new Outcome.Rejected(null, excess.reason());
        }
        row.reshape(nested);
        row.set(place, value);
      }
      return verdict;
    };
  }

  private static Object list(Row row, int[] positions) {
    return ListValue.of(
        IntStream.of(positions).mapToObj(at -> at == Shape.ABSENT ? null : row.cell(at)).toList());
  }

  /** Fields of one name from different objects keep their whole paths. */
  private static List<String> memberNames(Shape shape, int[] positions) {
    Map<String, Long> uses =
        IntStream.of(positions)
            .mapToObj(shape::ownName)
            .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    return IntStream.of(positions)
        .mapToObj(
            at -> uses.getOrDefault(shape.ownName(at), 0L) > 1 ? shape.name(at) : shape.ownName(at))
        .toList();
  }

  private static int[] positions(Shape shape, List<Column> members) {
    return members.stream().mapToInt(column -> shape.find(column.name())).toArray();
  }

  private static int first(int[] positions) {
    return IntStream.of(positions).filter(at -> at != Shape.ABSENT).min().orElse(Shape.ABSENT);
  }
}
