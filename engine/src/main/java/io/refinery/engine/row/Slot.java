package io.refinery.engine.row;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One column, in rows of any shape. A row that lacks it reads as null. */
public final class Slot {
  private final String name;
  private final PerShape<Integer> positions;
  private final PerShape<Shape> widened;

  public Slot(String name) {
    this.name = name;
    positions = new PerShape<>(shape -> shape.find(name));
    widened = new PerShape<>(shape -> shape.with(name));
  }

  public String name() {
    return name;
  }

  /** The column's position in this row, or {@link Shape#ABSENT}. */
  public int position(Row row) {
    return positions.of(row.shape());
  }

  public @Nullable Object get(Row row) {
    int position = position(row);
    return position == Shape.ABSENT ? null : row.get(position);
  }

  /** See {@link Row#text}. */
  public @Nullable String text(Row row) {
    int position = position(row);
    return position == Shape.ABSENT ? null : row.text(position);
  }

  /**
   * The value before any type was inferred for it: its spelling, if it came from bare text or is a
   * timestamp that its input gave no zone.
   */
  public @Nullable Object uninferred(Row row) {
    int position = position(row);
    if (position == Shape.ABSENT) {
      return null;
    }
    Fields fields = row.fields();
    Object value = row.get(position);
    boolean spelt =
        (fields != null && fields.isText())
            ? row.untouchedField(position) != Shape.ABSENT
            : value instanceof Instant && row.spelling(position) != null;
    return spelt ? row.text(position) : value;
  }

  /** Sets the value, adding the column at the end of a row that lacks it. */
  public void set(Row row, @Nullable Object value) {
    row.set(place(row), value);
  }

  /** Copies another column's value with its spelling, if the row has that column. */
  public void setFrom(Row row, Slot other) {
    int from = other.position(row);
    if (from != Shape.ABSENT) {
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
}
