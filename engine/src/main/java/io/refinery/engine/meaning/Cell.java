package io.refinery.engine.meaning;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that is not null.
 *
 * @param text the value as its input spelt it
 */
public record Cell(Object value, String text) {
  public static Cell of(Object value) {
    return new Cell(value, Values.text(value));
  }

  /** The cell of a row, or null where it is missing. */
  public static @Nullable Cell of(Row row, Slot slot) {
    Object value = slot.get(row);
    String text = slot.text(row);
    return value == null || text == null ? null : new Cell(value, text);
  }

  /** The cells of these columns, or null where one is missing. */
  public static @Nullable List<Cell> ofAll(Row row, List<Slot> slots) {
    List<Cell> cells = new ArrayList<>(slots.size());
    for (Slot slot : slots) {
      Cell cell = of(row, slot);
      if (cell == null) {
        return null;
      }
      cells.add(cell);
    }
    return cells;
  }
}
