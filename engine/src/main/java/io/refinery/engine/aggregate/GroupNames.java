package io.refinery.engine.aggregate;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the columns under {@code by} are called in a group's row: a path gives its last part. Where
 * the input's columns are unknown, as on a topic, only a group's first row can tell a path from a
 * column with a dot in its name. It says so in the group's label.
 */
final class GroupNames {
  /** The constant that lists the paths. No user's constant has a dot in its name. */
  private static final String PATHS = ".";

  private final Map<String, String> shortNames = new HashMap<>();
  private final Map<String, String> columns = new HashMap<>();
  private final List<Slot> undecided = new ArrayList<>();
  private final PerShape<Map<Object, Shape>> shapes =
      new PerShape<>(shape -> new ConcurrentHashMap<>());

  GroupNames(Scope scope, List<Column> by) {
    boolean rowsDecide = scope.isBlind() || scope.rowSchema().extent() == RowSchema.Extent.OPEN;
    for (Column column : by) {
      String name = column.name();
      ColumnPath path = ColumnPath.parse(name);
      boolean isPath = path != null && !scope.isBlind() && scope.isPath(name);
      if (path != null && (isPath || rowsDecide)) {
        boolean isShared =
            by.stream()
                    .filter(other -> lastName(other.name()).equalsIgnoreCase(path.lastName()))
                    .count()
                > 1;
        shortNames.put(
            name, isShared ? name.replace("]", "").replaceAll("[.\\[*]+", "_") : path.lastName());
        if (!isPath) {
          undecided.add(new Slot(name));
        }
      }
      columns.put(name, isPath ? shortNames.getOrDefault(name, name) : name);
    }
  }

  private static String lastName(String name) {
    ColumnPath path = ColumnPath.parse(name);
    return path == null ? name : path.lastName();
  }

  /** The column that a group's row starts with for one under {@code by}. */
  Column columnOf(Column by) {
    boolean isList = shortNames.containsKey(by.name()) && by.name().contains(Contents.ITEM);
    Column column = isList ? new Column(by.name(), Type.LIST) : by;
    return column.withName(nameOf(by.name()));
  }

  /** The same for its name, or for what an expression calls it. */
  String nameOf(String name) {
    return columns.getOrDefault(
        name,
        undecided.stream()
            .map(Slot::name)
            .filter(path -> name.equalsIgnoreCase(shortNames.get(path)))
            .findFirst()
            .orElse(name));
  }

  /** The constants of the label that this row gives its group. */
  Map<String, @Nullable Object> constantsOf(Row row) {
    Map<String, @Nullable Object> constants = row.origin().constants();
    if (undecided.isEmpty()) {
      return constants;
    }
    Map<String, @Nullable Object> all = new LinkedHashMap<>(constants);
    all.put(
        PATHS,
        undecided.stream()
            .filter(slot -> slot.position(row) == Shape.ABSENT)
            .map(Slot::name)
            .toList());
    return all;
  }

  /** Gives a group's finished row the names that its label calls for. */
  Row named(Row row) {
    if (!undecided.isEmpty() && row.origin().constants().get(PATHS) instanceof List<?> paths) {
      Shape shape = row.shape();
      row.reshape(
          shapes
              .of(shape)
              .computeIfAbsent(
                  paths,
                  unused ->
                      shape.named(
                          shape.names().stream()
                              .map(name -> paths.contains(name) ? shortName(name, shape) : name)
                              .toList())));
    }
    return row;
  }

  private String shortName(String path, Shape shape) {
    String name = shortNames.getOrDefault(path, path);
    return shape.find(name) == Shape.ABSENT ? name : path;
  }
}
