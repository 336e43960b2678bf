package io.refinery.engine.steps.structure;

import io.refinery.contracts.Limits;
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
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
    return row -> {
      if (verdict == Outcome.KEEP) {
        Object value = to == Container.LIST ? list(row, positions) : object(row, positions);
        // The record around it is a level too.
        if (depth(value) >= Limits.NESTING) {
          return new Outcome.Rejected(
              null, "the record would be nested more than " + Limits.NESTING + " levels deep");
        }
        row.reshape(nested);
        row.set(place, value);
      }
      return verdict;
    };
  }

  private static int depth(@Nullable Object value) {
    Object inside = value instanceof Map<?, ?> object ? object.values() : value;
    if (!(inside instanceof Collection<?> items)) {
      return 0;
    }
    int deepest = 0;
    for (Object item : items) {
      deepest = Math.max(deepest, depth(item));
    }
    return deepest + 1;
  }

  private static Object list(Row row, int[] positions) {
    return IntStream.of(positions).mapToObj(at -> at == Shape.ABSENT ? null : row.get(at)).toList();
  }

  private static Object object(Row row, int[] positions) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int position : positions) {
      if (position != Shape.ABSENT) {
        object.put(row.shape().name(position), row.get(position));
      }
    }
    return Collections.unmodifiableMap(object);
  }

  private static int[] positions(Shape shape, List<Column> members) {
    return members.stream().mapToInt(column -> shape.find(column.name())).toArray();
  }

  private static int first(int[] positions) {
    return IntStream.of(positions).filter(at -> at != Shape.ABSENT).min().orElse(Shape.ABSENT);
  }
}
