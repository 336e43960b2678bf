package io.refinery.connectors;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a flow's output, or a place inside one, with the values that a sample has there.
 *
 * @param column what the flow knows of it
 * @param values those that are not null
 * @param hasNull whether some row or object has null there, or lacks it
 * @param origin the name of the source's field that it comes of, if it comes of any
 * @param isWritten whether a step is known to have changed it
 */
public record ColumnValues(
    Column column, List<Object> values, boolean hasNull, String origin, boolean isWritten) {

  /** The columns that these rows have, and those that the flow is known to give. */
  public static List<ColumnValues> of(RowSchema rowSchema, List<Row> rows) {
    RowSchema all = rowSchema.including(rows);
    Set<String> names = new LinkedHashSet<>(rowSchema.isClosed() ? rowSchema.names() : List.of());
    rows.stream()
        .map(Row::shape)
        .distinct()
        .forEach(shape -> shape.names().forEach(name -> names.add(name)));
    Shape seen = Shape.of(List.copyOf(names));
    rowSchema.columns().stream()
        .filter(column -> isExpected(column) && seen.find(column.name()) == Shape.ABSENT)
        // On a topic, a flow knows a field that it has written only by its path.
        .filter(column -> rows.stream().noneMatch(new Slot(column.name())::isIn))
        .forEach(column -> names.add(column.name()));
    Set<String> folded = new HashSet<>();
    return names.stream()
        .filter(
            name ->
                folded.add(Text.fold(name))
                    || rows.stream().anyMatch(row -> row.shape().names().contains(name)))
        .map(name -> of(Objects.requireNonNull(all.find(name)).withName(name), rows))
        .toList();
  }

  /**
   * Whether a column that no row has shown yet is worth a field. A plan that does not know its
   * input lists a path such as {@code user.age} as a column.
   */
  public static boolean isExpected(Column column) {
    return column.type() != Type.ANY
        && column.name().indexOf('.') < 0
        && column.name().indexOf('[') < 0;
  }

  private static ColumnValues of(Column column, List<Row> rows) {
    List<Object> values = new ArrayList<>();
    String origin = originOf(column);
    boolean isTouched = rows.isEmpty();
    for (Row row : rows) {
      int position = row.shape().find(column.name());
      if (position != Shape.ABSENT) {
        Optional.ofNullable(row.get(position)).ifPresent(values::add);
        int field = row.untouchedField(position);
        isTouched |= field == Shape.ABSENT;
        origin =
            field == Shape.ABSENT || row.fields() == null
                ? origin
                : row.fields().shape().name(field);
      }
    }
    return new ColumnValues(
        column, values, values.size() < rows.size(), origin, isTouched && column.carries() == null);
  }

  public static ColumnValues of(Column column, Collection<? extends @Nullable Object> found) {
    List<Object> values = new ArrayList<>();
    found.forEach(value -> Optional.ofNullable(value).ifPresent(values::add));
    return new ColumnValues(
        column,
        values,
        values.size() < found.size(),
        originOf(column),
        column.carries() == null && column.type() != Type.ANY);
  }

  private static String originOf(Column column) {
    return column.carries() != null
        ? column.carries()
        : Objects.requireNonNullElse(column.contentsOrUnknown().revises(), column.name());
  }

  public String name() {
    return column.name();
  }

  /** Its declared type, or else that of its values. Null if nothing tells. */
  public @Nullable Type type() {
    return column.type() != Type.ANY
        ? column.type()
        : values.stream().map(Values::typeOf).reduce(Type::or).orElse(null);
  }

  /** The same place with only some of the values. */
  public ColumnValues with(List<Object> some) {
    return new ColumnValues(column, some, hasNull, origin, isWritten);
  }

  /** Whether its {@link #members} are all that its objects have, as far as can be told. */
  public boolean showsAllMembers() {
    return !objects().isEmpty() || column.contentsOrUnknown().asRows().isClosed();
  }

  /** The members of its objects. */
  public List<ColumnValues> members() {
    RowSchema known = column.contentsOrUnknown().asRows();
    List<Map<?, ?>> objects = objects();
    Map<String, List<@Nullable Object>> found = new LinkedHashMap<>();
    if (objects.isEmpty()) {
      known.names().forEach(name -> found.put(name, List.of()));
    }
    objects.forEach(
        object ->
            object.forEach(
                (name, value) ->
                    found.computeIfAbsent((String) name, first -> new ArrayList<>()).add(value)));
    List<ColumnValues> members = new ArrayList<>();
    found.forEach(
        (name, its) -> {
          if (its.size() < objects.size()) {
            its.add(null);
          }
          members.add(
              of(
                  Objects.requireNonNullElse(known.find(name), new Column(name, Type.ANY))
                      .withName(name),
                  its));
        });
    return members;
  }

  /** The values of all its objects' members, as a map has them. */
  public ColumnValues mapValues() {
    List<@Nullable Object> found = new ArrayList<>();
    objects().forEach(object -> found.addAll(object.values()));
    return of(new Column(name(), Type.ANY), found);
  }

  /** The items of its lists. */
  public ColumnValues items() {
    List<@Nullable Object> found = new ArrayList<>();
    for (Object value : values) {
      found.addAll(value instanceof List<?> list ? list : List.of());
    }
    return of(column.contentsOrUnknown().itemOrAny().withName(name()), found);
  }

  private List<Map<?, ?>> objects() {
    return values.stream()
        .<Map<?, ?>>mapMulti(
            (value, found) -> {
              if (value instanceof Map<?, ?> object) {
                found.accept(object);
              }
            })
        .toList();
  }
}
