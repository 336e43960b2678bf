package io.refinery.engine.steps.structure;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.FoundColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Step(
    op = "flatten",
    plain = "Turns the fields of an object into columns.",
    words = "unnest object, nested, expand json",
    category = Category.STRUCTURE,
    help =
        "Replaces an object with one column for each of its members, and theirs in turn. Lists stay"
            + " whole. A cell that is null or has no members leaves no column.",
    suggestedFor = "object",
    examples = {
      @Example(
          step = "{op: flatten, column: address}",
          input = "{\"address\":{\"city\":\"Oslo\",\"geo\":{\"lat\":59.91}},\"id\":1}",
          output = "{\"address_city\":\"Oslo\",\"address_geo_lat\":59.91,\"id\":1}"),
      @Example(
          step = "{op: flatten, column: payload, prefix: false, depth: 1}",
          input = {"{\"payload\":{\"user\":{\"id\":7}}}", "{\"id\":1,\"payload\":{\"ID\":2}}"},
          output = "{\"user\":{\"id\":7}}",
          rejects = "the record already has a field \"id\"")
    })
record Flatten(
    @Shown("Columns") @Param(value = "The columns that hold objects.", alias = "column")
        List<ColumnName> columns,
    @Shown("Start the new names with the column's")
        @Param(value = "Whether the new names start with the column's own.", otherwise = "true")
        boolean prefix,
    @Shown(value = "Between the parts of a name", use = Shown.Use.RARE)
        @Param(value = "What goes between the parts of a name.", otherwise = "_")
        String separator,
    @Shown(value = "Levels to open", use = Shown.Use.RARE)
        @Param("How many levels are opened. The default is all.")
        @Nullable Integer depth)
    implements Operation {
  private static final Takes<Object> OBJECTS = Takes.only(Type.OBJECT);

  @Override
  public RowAction compile(Scope scope) {
    if (depth != null && depth < 1) {
      throw scope.refusal("depth", "depth is at least 1", null);
    }
    List<Column> objects = scope.columns(columns);
    columns.forEach(name -> OBJECTS.column(scope, name));
    scope.produceUnknown();
    scope.produce(scope.rowSchema().without(objects::contains), "flattened it");
    if (!prefix) {
      // A member may well be called like its object.
      scope.produceUnknown();
    }
    return RowAction.all(
        objects.stream().<RowAction>map(column -> new Opener(this, column, scope)).toList());
  }

  private static final class Opener implements RowAction {
    private final Flatten step;
    private final Slot slot;
    private final boolean recovers;
    private final @Nullable Object fallback;
    private final FoundColumns members;

    Opener(Flatten step, Column column, Scope scope) {
      this.step = step;
      slot = new Slot(column.name());
      members = new FoundColumns(slot, true);
      recovers = scope.recovers();
      fallback = scope.fallback(Type.OBJECT);
    }

    @Override
    public Outcome apply(Row row) {
      if (slot.position(row) == Shape.ABSENT) {
        return Outcome.KEEP;
      }
      Object value = OBJECTS.apply(slot, row, object -> object);
      if (value instanceof Failure failure && !recovers) {
        return new Outcome.Rejected(slot.name(), failure.reason());
      }
      List<String> names = new ArrayList<>();
      List<@Nullable Object> values = new ArrayList<>();
      if ((value instanceof Failure ? fallback : value) instanceof Map<?, ?> object
          && !gather(object, step.prefix ? slot.name() + step.separator : "", 1, names, values)) {
        return new Outcome.Rejected(
            slot.name(),
            "flattening makes at most %d columns, with names of up to %d characters"
                .formatted(Limits.COLUMNS, Limits.FLATTENED_NAME));
      }
      return members.add(row, names, values);
    }

    /** Lists the members, unless they pass a limit. */
    private boolean gather(
        Map<?, ?> object,
        String path,
        int level,
        List<String> names,
        List<@Nullable Object> values) {
      boolean deeper = step.depth == null || level < step.depth;
      for (Map.Entry<?, ?> member : object.entrySet()) {
        String name = path + member.getKey();
        if (names.size() == Limits.COLUMNS || name.length() > Limits.FLATTENED_NAME) {
          return false;
        } else if (!(deeper && member.getValue() instanceof Map<?, ?> inner && !inner.isEmpty())) {
          names.add(name);
          values.add(member.getValue());
        } else if (!gather(inner, name + step.separator, level + 1, names, values)) {
          return false;
        }
      }
      return true;
    }
  }
}
