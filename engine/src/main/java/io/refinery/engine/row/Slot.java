package io.refinery.engine.row;

import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.RawJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column or {@link ColumnPath}, in rows of any shape. A row that lacks it reads as null. A path
 * with {@code [*]} reads as the list of its values.
 */
public final class Slot {
  /** The column in which a path starts, and the depth of the part that is looked for there. */
  private record Start(int position, int depth) {}

  private final String name;
  private final @Nullable ColumnPath path;
  private final PerShape<Integer> positions;
  private final PerShape<Shape> widened;
  private final PerShape<Start> starts = new PerShape<>(this::start);

  public Slot(String name) {
    this.name = name;
    path = ColumnPath.parse(name);
    positions = new PerShape<>(shape -> shape.find(name));
    widened = new PerShape<>(shape -> shape.with(name));
  }

  public String name() {
    return name;
  }

  /**
   * The position of the column of just this name, or {@link Shape#ABSENT}. While a step works on a
   * row, the paths that it names are such columns.
   */
  public int position(Row row) {
    return positions.of(row.shape());
  }

  /** The same in any row of this shape. */
  public int position(Shape shape) {
    return positions.of(shape);
  }

  /** The shape that setting it gives a row which lacks it, or null if it may be a path. */
  public @Nullable Shape widening(Shape shape) {
    return path == null ? widened.of(shape) : null;
  }

  /** The position of this column, or else of the one in which this path starts. */
  public int outermost(Row row) {
    int position = position(row);
    return position != Shape.ABSENT || path == null ? position : starts.of(row.shape()).position;
  }

  /** Whether the row has this column or field, if only with null. */
  public boolean isIn(Row row) {
    return position(row) != Shape.ABSENT || inside(row) != null;
  }

  public @Nullable Object get(Row row) {
    int position = position(row);
    return position == Shape.ABSENT ? RawJson.valueOf(cellInside(row)) : row.get(position);
  }

  /** See {@link Row#cell}. */
  public @Nullable Object cell(Row row) {
    int position = position(row);
    return position == Shape.ABSENT ? cellInside(row) : row.cell(position);
  }

  /** See {@link Row#text}. */
  public @Nullable String text(Row row) {
    int position = position(row);
    return position == Shape.ABSENT ? RawJson.textOf(cellInside(row)) : row.text(position);
  }

  /** The cell of each item, where this is a path with {@code [*]}. Otherwise it is null. */
  public @Nullable List<@Nullable Object> items(Row row) {
    if (path == null || !path.branches() || position(row) != Shape.ABSENT) {
      return null;
    }
    List<@Nullable Object> cells = inside(row);
    return cells == null ? new ArrayList<>() : cells;
  }

  /**
   * The value before any type was inferred for it: its spelling, if it came from bare text or is a
   * timestamp that its input gave no zone.
   */
  public @Nullable Object uninferred(Row row) {
    int position = position(row);
    if (position == Shape.ABSENT) {
      return get(row);
    }
    Fields fields = row.fields();
    Object value = row.get(position);
    boolean spelt =
        (fields != null && fields.isText())
            ? row.untouchedField(position) != Shape.ABSENT
            : value instanceof Instant && row.spelling(position) != null;
    return spelt ? row.text(position) : value;
  }

  /** Sets the value. A row with no such column, and no object for the path, gets it at its end. */
  public void set(Row row, @Nullable Object value) {
    if (path == null || !setInside(row, path, value)) {
      row.set(place(row), value);
    }
  }

  /** Copies another column's value with its spelling, if the row has that column. */
  public void setFrom(Row row, Slot other) {
    int from = other.position(row);
    if (from == Shape.ABSENT) {
      if (other.isIn(row)) {
        set(row, other.cellInside(row));
      }
    } else if (path == null || !setInside(row, path, row.cell(from))) {
      row.setFrom(place(row), row, from);
    }
  }

  private int place(Row row) {
    int position = position(row);
    if (position == Shape.ABSENT) {
      position = row.shape().size();
      row.reshape(widened.of(row.shape()));
    }
    return position;
  }

  private @Nullable Object cellInside(Row row) {
    List<@Nullable Object> cells = inside(row);
    if (cells == null || path == null) {
      return null;
    }
    return path.branchesFrom(starts.of(row.shape()).depth) ? ListValue.of(cells) : cells.get(0);
  }

  private @Nullable List<@Nullable Object> inside(Row row) {
    if (path == null) {
      return null;
    }
    Start start = starts.of(row.shape());
    List<@Nullable Object> cells = new ArrayList<>(1);
    return start.position != Shape.ABSENT
            && path.collect(row.get(start.position), start.depth, cells)
        ? cells
        : null;
  }

  private boolean setInside(Row row, ColumnPath way, @Nullable Object cell) {
    Start start = starts.of(row.shape());
    if (start.position == Shape.ABSENT || position(row) != Shape.ABSENT) {
      return false;
    }
    Object holder = row.get(start.position);
    Object changed = holder == null ? null : way.with(holder, start.depth, cell);
    if (changed != null) {
      row.set(start.position, changed);
    }
    return changed != null;
  }

  private Start start(Shape shape) {
    for (int depth = path == null ? -1 : path.parts().size() - 1;
        path != null && depth >= 0;
        depth--) {
      int position = shape.find(path.holder(depth));
      if (shape.isOpen(path.holder(depth))) {
        // Its insides are columns for now, and a new one joins them.
        break;
      } else if (position != Shape.ABSENT) {
        return new Start(position, depth);
      }
    }
    return new Start(Shape.ABSENT, 0);
  }
}
