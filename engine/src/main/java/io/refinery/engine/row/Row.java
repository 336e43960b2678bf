package io.refinery.engine.row;

import io.refinery.engine.value.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way through a flow: its input, and the changes made so far. Steps change it in
 * place, usually through a {@link Slot}.
 */
public final class Row {
  private static final Object NULL = new Object();
  private static final int SPARE_CELLS = 2;

  private final @Nullable Fields fields;
  private final Origin origin;
  private Shape shape;
  // An empty cell has not been decoded yet; a null value is held as NULL.
  private @Nullable Object[] cells;
  private boolean[] touched;

  public Row(Fields fields, Origin origin) {
    this(fields, fields.shape(), origin);
  }

  Row(@Nullable Fields fields, Shape shape, Origin origin) {
    this.fields = fields;
    this.origin = origin;
    this.shape = shape;
    cells = new Object[shape.width() + SPARE_CELLS];
    touched = new boolean[cells.length];
  }

  /** A row that was made, not read, with one value for each column. */
  public static Row of(Shape shape, List<? extends @Nullable Object> values, Origin origin) {
    Row row = new Row(null, shape, origin);
    for (int position = 0; position < shape.size(); position++) {
      row.set(position, values.get(position));
    }
    return row;
  }

  public Shape shape() {
    return shape;
  }

  public Origin origin() {
    return origin;
  }

  /** The record that the row was read from, if it was. */
  public @Nullable Fields fields() {
    return fields;
  }

  public @Nullable Object get(int position) {
    int cell = shape.cell(position);
    Object value = cells[cell];
    if (value == null) {
      value = isField(cell) && fields != null ? fields.value(cell) : null;
      cells[cell] = value == null ? NULL : value;
      return value;
    }
    return value == NULL ? null : value;
  }

  public void set(int position, @Nullable Object value) {
    int cell = shape.cell(position);
    cells[cell] = value == null ? NULL : value;
    touched[cell] = true;
  }

  /** The field of {@link #fields} that this column still is, or {@link Shape#ABSENT}. */
  public int untouchedField(int position) {
    int cell = shape.cell(position);
    return !touched[cell] && isField(cell) ? cell : Shape.ABSENT;
  }

  /** How the input spelt an untouched value, where that says more than the value does. */
  public @Nullable String spelling(int position) {
    int field = untouchedField(position);
    return field == Shape.ABSENT || fields == null ? null : fields.spelling(field);
  }

  /** The value as text, in the input's own spelling while it is untouched. Null stays null. */
  public @Nullable String text(int position) {
    Object value = get(position);
    if (value == null || value instanceof String) {
      return (String) value;
    }
    String spelling = spelling(position);
    return spelling == null ? Values.text(value) : spelling;
  }

  /** Takes on a shape that was derived from the current one. New columns start as null. */
  public void reshape(Shape derived) {
    shape = derived;
    if (derived.width() > cells.length) {
      cells = Arrays.copyOf(cells, Math.max(derived.width(), cells.length * 3 / 2));
      touched = Arrays.copyOf(touched, cells.length);
    }
  }

  public Row copy() {
    Row copy = new Row(fields, shape, origin);
    copy.cells = cells.clone();
    copy.touched = touched.clone();
    return copy;
  }

  /** The whole row as a value of type {@code object}. */
  public Map<String, @Nullable Object> toObject() {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int position = 0; position < shape.size(); position++) {
      object.put(shape.name(position), get(position));
    }
    return Collections.unmodifiableMap(object);
  }

  private boolean isField(int cell) {
    return fields != null && cell < fields.shape().size();
  }

  @Override
  public String toString() {
    return Values.text(toObject());
  }
}
