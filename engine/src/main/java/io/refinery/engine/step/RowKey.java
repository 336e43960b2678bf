package io.refinery.engine.step;

import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns by which a keyed step tells rows apart. */
public final class RowKey {
  private final @Nullable List<Slot> slots;
  private final boolean ignoreCase;
  private final boolean composes;
  private final PerShape<List<Field>> fieldsByName = new PerShape<>(RowKey::byName);

  private record Field(String foldedName, int position) {}

  private RowKey(Scope scope, @Nullable List<Slot> slots, boolean ignoreCase) {
    composes = !scope.environment().keysAsSpelt();
    this.slots = slots;
    this.ignoreCase = ignoreCase;
  }

  /** Their order does not matter, so that an edit which only reorders them keeps the state. */
  public static RowKey of(Scope scope, List<ColumnName> columns, boolean ignoreCase) {
    List<Slot> slots =
        scope.columns(columns).stream()
            .map(column -> new Slot(column.name()))
            .sorted(Comparator.comparing(slot -> Text.fold(slot.name())))
            .toList();
    columns.forEach(name -> Findings.requireKey(scope.column(name), name.span()));
    slots.forEach(slot -> scope.groupBy(slot.name()));
    return new RowKey(scope, slots, ignoreCase);
  }

  /** The columns that make a group. With none, all rows have the same key. */
  public static RowKey by(Scope scope, @Nullable List<ColumnName> columns) {
    return columns == null || columns.isEmpty()
        ? new RowKey(scope, List.of(), false)
        : of(scope, columns, false);
  }

  /** Every column, in whatever order a record has them. Absent is the same as null. */
  public static RowKey ofAll(Scope scope, boolean ignoreCase) {
    scope.rowSchema().columns().forEach(column -> Findings.requireKey(column, scope.spanOf("op")));
    return new RowKey(scope, null, ignoreCase);
  }

  public byte[] bytes(Row row) {
    List<@Nullable Object> parts = new ArrayList<>();
    if (slots != null) {
      slots.forEach(slot -> parts.add(slot.get(row)));
    } else {
      for (Field field : fieldsByName.of(row.shape())) {
        Object value = row.get(field.position);
        if (value != null) {
          parts.add(field.foldedName);
          parts.add(value);
        }
      }
    }
    if (composes) {
      parts.replaceAll(part -> part == null ? null : Keys.composed(part));
    }
    return Keys.of(parts, ignoreCase);
  }

  public boolean isOfAll() {
    return slots == null;
  }

  /** Whether columns were named, and the row has a value in none of them. */
  public boolean namesOnlyNulls(Row row) {
    return slots != null && slots.stream().allMatch(slot -> slot.get(row) == null);
  }

  /** See {@link Operator#fingerprint}. */
  public String fingerprint() {
    String columns =
        slots == null
            ? "*"
            : Json.write(slots.stream().map(slot -> Text.fold(slot.name())).toList());
    return ignoreCase ? columns + " ignoring case" : columns;
  }

  private static List<Field> byName(Shape shape) {
    return IntStream.range(0, shape.size())
        .mapToObj(position -> new Field(Text.fold(shape.name(position)), position))
        .sorted(Comparator.comparing(Field::foldedName))
        .toList();
  }
}
