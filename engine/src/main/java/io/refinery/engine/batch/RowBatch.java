package io.refinery.engine.batch;

import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Conversion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some hundred rows on their way through steps together. A step replaces whole vectors, so a row
 * that is set aside can be had later just as it stood before that step.
 */
public final class RowBatch {
  private static final int LIVE = 0;
  private static final int FILTERED = -1;

  /** What steps make is kept until the batch ends, so there is a limit to it. */
  private static final int MOST_STEPS = 200;

  private static final int MOST_TEXT = 1 << 20;

  /**
   * A column that steps have written.
   *
   * @param values those of all rows
   * @param rows which of them were written, or null for all. The others are still their fields
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Written(Vector values, boolean @Nullable [] rows) {}

  /** The columns between two steps. A cell that is null is still its field. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Columns(Shape shape, @Nullable Written[] cells) {}

  private final SourceBatch records;
  private final int size;
  private final @Nullable Vector[] fields;
  private final List<Columns> beforeStep = new ArrayList<>();

  /** For each row: LIVE, FILTERED, or one more than the steps that it had passed when set aside. */
  private final int[] stops;

  private Shape shape;
  private @Nullable Written[] cells;

  public RowBatch(SourceBatch records) {
    this.records = records;
    size = records.size();
    shape = records.shape();
    fields = new Vector[shape.size()];
    cells = new Written[shape.width()];
    stops = new int[size];
    for (int row = 0; row < size; row++) {
      stops[row] = records.isPlain(row) ? LIVE : 1;
    }
  }

  public int size() {
    return size;
  }

  public Shape shape() {
    return shape;
  }

  public SourceBatch records() {
    return records;
  }

  /** Takes the live rows through one more step, or gives false and leaves them before it. */
  public boolean run(BatchAction step) {
    Columns before = new Columns(shape, cells);
    boolean done = false;
    if (beforeStep.size() < MOST_STEPS && records.text().size() < MOST_TEXT) {
      cells = cells.clone();
      try {
        done = step.apply(this);
      } catch (RuntimeException defect) {
        // Row by row, the step breaks only on the row that is to blame, and says so there.
        done = false;
      }
    }
    if (done) {
      beforeStep.add(before);
    } else {
      shape = before.shape;
      cells = before.cells;
    }
    return done;
  }

  /** Whether the row has come through every step so far as part of the batch. */
  public boolean isLive(int row) {
    return stops[row] == LIVE;
  }

  public boolean isFiltered(int row) {
    return stops[row] == FILTERED;
  }

  public void filter(int row) {
    stops[row] = FILTERED;
  }

  /** Leaves a live row to go through this step and the rest on its own. */
  public void setAside(int row) {
    stops[row] = beforeStep.size() + 1;
  }

  /** How many steps a row that is not filtered has passed. */
  public int stepsPassed(int row) {
    return isLive(row) ? beforeStep.size() : stops[row] - 1;
  }

  /** A row that is not filtered, as those steps have left it. */
  public Row row(int index, Fields record, Origin origin) {
    int passed = stepsPassed(index);
    Columns columns =
        passed < beforeStep.size() ? beforeStep.get(passed) : new Columns(shape, cells);
    Row row = new Row(record, origin);
    row.reshape(columns.shape);
    for (int position = 0; position < columns.shape.size(); position++) {
      Written cell = columns.cells[columns.shape.cell(position)];
      if (cell != null && (cell.rows == null || cell.rows[index])) {
        row.set(position, cell.values.value(index));
      }
    }
    return row;
  }

  /** A column's values, or null if it is absent or no vector can hold them. */
  public @Nullable Vector values(Slot slot) {
    int position = slot.position(shape);
    if (position == Shape.ABSENT) {
      return null;
    }
    int cell = shape.cell(position);
    Written written = cells[cell];
    if (written == null && fields[cell] == null) {
      fields[cell] = read(cell);
    }
    return written == null ? fields[cell] : written.values;
  }

  /** What {@link Slot#uninferred} gives for each row, or null. */
  public @Nullable Vector uninferred(Slot slot) {
    Vector values = values(slot);
    if (values == null || values instanceof TextVector) {
      return values;
    }
    int cell = shape.cell(slot.position(shape));
    Written written = cells[cell];
    return written == null ? records.spellings(cell) : written.rows == null ? values : null;
  }

  /** The values of a column that a step has written in some row. Otherwise it is null. */
  public @Nullable Vector written(int position) {
    Written written = cells[shape.cell(position)];
    return written == null ? null : written.values;
  }

  /** The field that a column still is in some rows, or {@link Shape#ABSENT}. */
  public int field(int position) {
    Written written = cells[shape.cell(position)];
    return written == null || written.rows != null ? shape.cell(position) : Shape.ABSENT;
  }

  public boolean isWritten(int position, int row) {
    Written written = cells[shape.cell(position)];
    return written != null && (written.rows == null || written.rows[row]);
  }

  /**
   * Does what {@link Slot#set} does in these rows, or with null in all. The vector has the values
   * of the other rows too. False if the slot may be a path.
   */
  public boolean write(Slot slot, Vector values, boolean @Nullable [] rows) {
    if (slot.position(shape) == Shape.ABSENT) {
      Shape wider = rows == null ? slot.widening(shape) : null;
      if (wider == null) {
        return false;
      }
      reshape(wider);
    }
    int cell = shape.cell(slot.position(shape));
    Written earlier = cells[cell];
    boolean[] all = rows == null || earlier == null ? rows : either(rows, earlier.rows);
    cells[cell] = new Written(values, all);
    return true;
  }

  /** As {@link Row#reshape}. */
  public void reshape(Shape derived) {
    shape = derived;
    int known = cells.length;
    if (derived.width() > known) {
      cells = Arrays.copyOf(cells, derived.width());
      Arrays.fill(cells, known, cells.length, new Written(TextVector.of(null, this), null));
    }
  }

  private static boolean @Nullable [] either(boolean[] rows, boolean @Nullable [] earlier) {
    if (earlier == null) {
      return null;
    }
    boolean[] all = rows.clone();
    for (int row = 0; row < all.length; row++) {
      all[row] |= earlier[row];
    }
    return all;
  }

  private @Nullable Vector read(int field) {
    TypedColumn column = records.column(field);
    Conversion conversion = column.conversion();
    if (!column.nulls().isEmpty()) {
      return null;
    }
    return conversion == null
        ? records.spellings(field)
        : NumberVector.convert(this, records.spellings(field), conversion);
  }
}
