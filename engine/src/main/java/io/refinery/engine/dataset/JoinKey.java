package io.refinery.engine.dataset;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Keys;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns by which one side of a join by time meets the other, in the order of their pairs. */
public record JoinKey(List<Slot> slots, KeyRule rule) {
  /** Null for a row with a null among them, which matches nothing. */
  public byte @Nullable [] of(Row row) {
    List<@Nullable Object> parts = new ArrayList<>(slots.size());
    for (Slot slot : slots) {
      Object value = slot.get(row);
      if (value == null) {
        return null;
      }
      parts.add(rule.normal(Keys.canonical(value)));
    }
    return Keys.of(parts, false);
  }

  /** Whether {@link #of} gives a key. */
  public boolean isIn(Row row) {
    for (int i = 0; i < slots.size(); i++) {
      if (slots.get(i).get(row) == null) {
        return false;
      }
    }
    return true;
  }

  public List<String> names() {
    return slots.stream().map(Slot::name).toList();
  }
}
