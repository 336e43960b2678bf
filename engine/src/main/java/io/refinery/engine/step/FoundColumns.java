package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Adds columns whose names only each row's data knows. One serves one column of one step. */
public final class FoundColumns {
  private static final int MOST_NAMES_REMEMBERED = 8_192;

  private record Members(Shape row, List<String> names) {}

  private record Layout(Outcome verdict, Shape shape) {}

  private final Slot from;
  private final boolean replacing;
  private final Map<Members, Layout> layouts = new ConcurrentHashMap<>();
  private final AtomicInteger namesRemembered = new AtomicInteger();

  /** The new columns take the place of the one that they were found in, or else go at the end. */
  public FoundColumns(Slot from, boolean replacing) {
    this.from = from;
    this.replacing = replacing;
  }

  /** Adds them to a row that has the column, or rejects it where a name is taken. */
  public Outcome add(Row row, List<String> names, List<? extends @Nullable Object> values) {
    int position = replacing ? from.position(row) : row.shape().size();
    Layout layout = layout(new Members(row.shape(), names), position);
    if (layout.verdict == Outcome.KEEP) {
      row.reshape(layout.shape);
      for (int i = 0; i < values.size(); i++) {
        row.set(position + i, values.get(i));
      }
    }
    return layout.verdict;
  }

  /** Rows with the same members must share a shape, or later steps would work each out anew. */
  private Layout layout(Members members, int position) {
    Layout layout = layouts.get(members);
    if (layout == null) {
      Shape others = members.row.keep(other -> other != position);
      int origin = members.row.find(from.name());
      // What is found in a member of an object stays in that object.
      String prefix = origin == Shape.ABSENT || !replacing ? "" : members.row.prefix(origin);
      List<String> names =
          members.names.stream()
              .map(name -> name.startsWith(prefix) ? name : prefix + name)
              .toList();
      layout = new Layout(NewColumns.admit(others, names), others.with(names, position));
      if (namesRemembered.getAndAdd(layout.shape.size() + 1) > MOST_NAMES_REMEMBERED) {
        layouts.clear();
        namesRemembered.set(layout.shape.size() + 1);
      }
      layouts.put(members, layout);
    }
    return layout;
  }
}
