package io.refinery.engine.row;

import io.refinery.engine.value.RawJson;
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
  private static final Object NULL = RawJson.NULL;
  private static final int SPARE_CELLS = 2;
  private static final int OWN_FIELD = 0;
  private static final int TOUCHED = -1;

  private final @Nullable Fields fields;
  private Origin origin;
  private Shape shape;
  // An empty cell has not been decoded yet; a null value is held as NULL. See also RawJson.
  private @Nullable Object[] cells;
  // For each cell: OWN_FIELD, TOUCHED, or one more than the field that it is a copy of.
  private int[] sources;

  public Row(Fields fields, Origin origin) {
    this(fields, fields.shape(), origin);
  }

  Row(@Nullable Fields fields, Shape shape, Origin origin) {
    this.fields = fields;
    this.origin = origin;
    this.shape = shape;
    cells = new Object[shape.width() + SPARE_CELLS];
    sources = new int[cells.length];
    int own = fields == null ? 0 : Math.min(shape.width(), fields.shape().size());
    for (int cell = own; cell < sources.length; cell++) {
      sources[cell] = TOUCHED;
    }
  }

  private Row(Row like, Shape shape, @Nullable Object[] cells, int[] sources) {
    fields = like.fields;
    origin = like.origin;
    this.shape = shape;
    this.cells = cells;
    this.sources = sources;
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

  /** Has the steps and targets below see another key or other headers. */
  public void redact(Redaction redaction) {
    origin = redaction.over(origin);
  }

  /** The record that the row was read from, if it was. */
  public @Nullable Fields fields() {
    return fields;
  }

  /** The name of its record's {@link RecordType}, if that has one. */
  public @Nullable String typeName() {
    RecordType type = fields == null ? null : fields.type();
    return type == null ? null : type.name();
  }

  public @Nullable Object get(int position) {
    int cell = shape.cell(position);
    Object value = cells[cell];
    if (value == null) {
      int field = fieldOf(cell);
      value = field != Shape.ABSENT && fields != null ? fields.value(field) : null;
      cells[cell] = value == null ? NULL : value;
      return value;
    }
    return RawJson.valueOf(value);
  }

  /** The value, or the {@link RawJson} that it still is. {@link #set} takes either. */
  public @Nullable Object cell(int position) {
    int field = untouchedField(position);
    if (field == Shape.ABSENT || fields == null) {
      Object held = cells[shape.cell(position)];
      return held == NULL ? null : held;
    }
    RawJson raw = fields.raw(field);
    return raw == null ? get(position) : raw;
  }

  public void set(int position, @Nullable Object value) {
    int cell = shape.cell(position);
    cells[cell] = value == null ? NULL : value;
    sources[cell] = TOUCHED;
  }

  /** Copies a value from a row of the same input, or this one. An untouched one stays untouched. */
  public void setFrom(int position, Row other, int otherPosition) {
    int field = other.untouchedField(otherPosition);
    if (field == Shape.ABSENT) {
      set(position, other.cell(otherPosition));
    } else {
      setField(position, field);
    }
  }

  void setField(int position, int field) {
    int cell = shape.cell(position);
    cells[cell] = null;
    sources[cell] = field + 1;
  }

  /** The field of {@link #fields} that this column still is or copies, or {@link Shape#ABSENT}. */
  public int untouchedField(int position) {
    return fieldOf(shape.cell(position));
  }

  /** How the input spelt an untouched value, where that says more than the value does. */
  public @Nullable String spelling(int position) {
    int field = untouchedField(position);
    if (field == Shape.ABSENT || fields == null) {
      return cells[shape.cell(position)] instanceof RawJson raw ? raw.spelling() : null;
    }
    return fields.spelling(field);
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
      int known = cells.length;
      cells = Arrays.copyOf(cells, Math.max(derived.width(), cells.length * 3 / 2));
      sources = Arrays.copyOf(sources, cells.length);
      Arrays.fill(sources, known, sources.length, TOUCHED);
    }
  }

  /** A copy in a shape that was derived from this one's. New columns start as null. */
  public Row copyAs(Shape derived) {
    int length = Math.max(cells.length, derived.width() + SPARE_CELLS);
    Row copy = new Row(this, derived, Arrays.copyOf(cells, length), Arrays.copyOf(sources, length));
    Arrays.fill(copy.sources, sources.length, length, TOUCHED);
    return copy;
  }

  /**
   * Becomes these columns of a row of the same input, which may be this one.
   *
   * @param positions for each of the columns, where the other row has it, or {@link Shape#ABSENT}
   */
  public void takeFrom(Row other, Shape columns, int[] positions) {
    @Nullable Object[] taken = new Object[columns.width() + SPARE_CELLS];
    int[] takenSources = new int[taken.length];
    Arrays.fill(takenSources, TOUCHED);
    for (int position = 0; position < positions.length; position++) {
      if (positions[position] != Shape.ABSENT) {
        int from = other.shape.cell(positions[position]);
        int to = columns.cell(position);
        int field = other.fieldOf(from);
        taken[to] = other.cells[from];
        takenSources[to] = field == Shape.ABSENT ? TOUCHED : field + 1;
      }
    }
    cells = taken;
    sources = takenSources;
    shape = columns;
    origin = other.origin;
  }

  public Row copy() {
    return copy(origin);
  }

  public Row copy(Origin newOrigin) {
    Row copy = new Row(fields, shape, newOrigin);
    copy.cells = cells.clone();
    copy.sources = sources.clone();
    return copy;
  }

  /** A row of the same input and origin with these columns alone, all null. */
  public Row blank(Shape columns) {
    Row blank = new Row(fields, columns, origin);
    Arrays.fill(blank.sources, TOUCHED);
    return blank;
  }

  /** The whole row as a value of type {@code object}. */
  public Map<String, @Nullable Object> toObject() {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int position = 0; position < shape.size(); position++) {
      object.put(shape.name(position), get(position));
    }
    return Collections.unmodifiableMap(object);
  }

  private int fieldOf(int cell) {
    int source = sources[cell];
    if (source == OWN_FIELD) {
      return cell;
    }
    return source == TOUCHED ? Shape.ABSENT : source - 1;
  }

  @Override
  public String toString() {
    return Values.text(toObject());
  }
}
