package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Looks cells up among values that a flow lists. Text meets the same text; a number meets its own
 * spelling or the same number, so {@code 42.0} meets {@code 42} while {@code "042"} does not.
 */
public final class ValueTable<T> {
  private final Map<String, T> byText = new HashMap<>();
  private final Map<String, T> byNumber = new HashMap<>();
  private final boolean ignoreCase;

  public ValueTable(boolean ignoreCase) {
    this.ignoreCase = ignoreCase;
  }

  /** Adds an entry, unless the text has one already, which is then returned. */
  public @Nullable T add(String text, T entry) {
    if (NumberText.isBareNumber(text)) {
      byNumber.putIfAbsent(Keys.canonical(new BigDecimal(text)), entry);
    }
    return byText.putIfAbsent(key(text), entry);
  }

  /** The entry for a cell. A null has one only by how its input spelt it, such as {@code N/A}. */
  public @Nullable T find(Slot slot, Row row) {
    int position = slot.position(row);
    if (position == Shape.ABSENT) {
      return null;
    }
    Object value = row.get(position);
    String text = value == null ? row.spelling(position) : row.text(position);
    T entry = text == null ? null : byText.get(key(text));
    if (entry != null || value == null || value instanceof String) {
      return entry;
    }
    return (value instanceof Number ? byNumber : byText).get(key(Keys.canonical(value)));
  }

  private String key(String text) {
    return ignoreCase ? Text.fold(text) : Text.composed(text);
  }
}
