package io.refinery.engine.row;

import io.refinery.contracts.flow.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The columns that rows are known to have at one point of a flow. It serves checks, messages and
 * typed targets; code that runs on rows goes by each row's own {@link Shape} and values.
 */
public final class RowSchema {
  /** Rows of which nothing is known. */
  public static final RowSchema UNKNOWN = new RowSchema(List.of(), Extent.OPEN);

  /** How much of the truth the listed columns are. */
  public enum Extent {
    /** The input names its columns, as a CSV header or an Avro schema does. */
    NAMED,
    /** Every row was looked at and had no others. Some may lack a column. */
    COMPLETE,
    /** These were seen in a sample, so a name close to one of them is taken for a slip. */
    SAMPLED,
    /** Rows may have any others. */
    OPEN
  }

  private final List<Column> columns;
  private final Extent extent;
  private final Shape shape;

  public RowSchema(List<Column> columns, Extent extent) {
    this.columns = List.copyOf(columns);
    this.extent = extent;
    shape = Shape.of(columns.stream().map(Column::name).toList());
  }

  public List<Column> columns() {
    return columns;
  }

  public Extent extent() {
    return extent;
  }

  /** Whether rows can have no columns but these. */
  public boolean isClosed() {
    return extent == Extent.NAMED || extent == Extent.COMPLETE;
  }

  public Shape shape() {
    return shape;
  }

  public List<String> names() {
    return shape.names();
  }

  /** The column of this name, matched exactly or else without regard to case. */
  public @Nullable Column find(String name) {
    int position = shape.find(name);
    return position == Shape.ABSENT ? null : columns.get(position);
  }

  /** Each column, followed by the fields and items that it is known to hold, under their paths. */
  public List<Column> paths() {
    List<Column> all = new ArrayList<>();
    columns.forEach(column -> addPaths(column, all));
    return all;
  }

  private static void addPaths(Column column, List<Column> all) {
    all.add(column);
    column.inside().forEach(inner -> addPaths(inner, all));
  }

  /** The column of this name, or else the field or item that it is the path of. */
  public @Nullable Column at(String path) {
    Column column = find(path);
    return column == null
        ? at(columns, path.replaceAll("\\[-?\\d+]", Contents.ITEM), path)
        : column;
  }

  private static @Nullable Column at(List<Column> among, String wanted, String path) {
    for (Column column : among) {
      Column found =
          column.name().equalsIgnoreCase(wanted)
              ? column.withName(path)
              : ColumnPath.leadsInto(wanted, column.name())
                  ? at(column.inside(), wanted, path)
                  : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** This schema with the column in place of its namesake, or else at the end. */
  public RowSchema with(Column column) {
    return replacing(column.name(), column);
  }

  public RowSchema replacing(String name, Column column) {
    List<Column> changed = new ArrayList<>(columns);
    int position = shape.find(name);
    if (position == Shape.ABSENT) {
      changed.add(column);
    } else {
      changed.set(position, column);
    }
    return new RowSchema(changed, extent);
  }

  public RowSchema without(Predicate<Column> dropped) {
    return new RowSchema(columns.stream().filter(dropped.negate()).toList(), extent);
  }

  /** This schema after a step that makes columns whose names only the data knows. */
  public RowSchema opened() {
    return new RowSchema(columns, Extent.OPEN);
  }

  /** This schema with every other column that these rows turn out to have. */
  public RowSchema including(List<Row> rows) {
    Map<String, Column> all = new LinkedHashMap<>();
    columns.forEach(column -> all.put(column.name(), column));
    rows.stream()
        .map(Row::shape)
        .distinct()
        .flatMap(each -> each.names().stream())
        .filter(name -> find(name) == null)
        .forEach(name -> all.putIfAbsent(name, new Column(name, Type.ANY)));
    return new RowSchema(List.copyOf(all.values()), extent);
  }

  @Override
  public String toString() {
    return extent + " " + columns;
  }
}
