package io.refinery.engine.meaning;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.RawJson;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value that is not null.
 *
 * @param text the value as its input spelt it
 */
public record Cell(Object value, String text) {
  private static final Pattern CODE = Pattern.compile("\\h*(0[0-9][0-9 .]*|\\+[0-9][0-9 ]{6,})");

  public static Cell of(Object value) {
    return new Cell(value, Values.text(value));
  }

  /** Whether it is text such as N/A, which says nothing of what its column holds. */
  public boolean isMarker() {
    return value instanceof String && Conversion.spellsMissing(Text.strip(text));
  }

  /** Whether it is digits that a number would not keep: 02134, or +4930123456. */
  public boolean isCode() {
    return value instanceof String && CODE.matcher(text).matches();
  }

  /** The cell of a row, or null where it is missing. */
  public static @Nullable Cell of(Row row, Slot slot) {
    Object value = slot.get(row);
    String text = slot.text(row);
    return value == null || text == null ? null : new Cell(value, text);
  }

  /** The one cell of a row, or for a path with {@code [*]} that of each item. */
  public static List<@Nullable Cell> ofEach(Row row, Slot slot) {
    List<@Nullable Object> items = slot.items(row);
    if (items == null) {
      return Collections.singletonList(of(row, slot));
    }
    List<@Nullable Cell> cells = new ArrayList<>(items.size());
    for (Object item : items) {
      Object value = RawJson.valueOf(item);
      String text = RawJson.textOf(item);
      cells.add(value == null || text == null ? null : new Cell(value, text));
    }
    return Collections.unmodifiableList(cells);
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
