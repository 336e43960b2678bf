package io.refinery.service.editor;

import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Values;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one step did with one row. Its rows never change again.
 *
 * @param row the row after the step, or as it came if the step did not keep it
 * @param before the row that it was made of, unless it was made of many
 * @param route the place of the route that it takes, or 0
 */
record Line(Row row, @Nullable Row before, boolean kept, @Nullable Reject reject, int route) {
  Line(Row row, @Nullable Row before, boolean kept, @Nullable Reject reject) {
    this(row, before, kept, reject, 0);
  }

  /** Decodes every field now, as several threads will read the row. */
  static Line read(Row row) {
    IntStream.range(0, row.shape().size()).forEach(row::get);
    return new Line(row, row, true, null);
  }

  static Line unreadable(Origin origin, String reason, String text) {
    Row row = Row.of(Shape.EMPTY, List.of(), origin);
    return new Line(
        row, row, false, new Reject(Reject.SOURCE, null, reason + ": " + Values.quote(text)));
  }

  /** The same, as a source gives it: what the source declares is no change. */
  Line asRead() {
    return new Line(row, row, kept, reject);
  }

  @SuppressWarnings("ReferenceEquality") // An untouched row is the very same object.
  boolean changes(Slot column) {
    return kept
        && before != null
        && before != row
        && !Objects.equals(column.get(row), column.get(before));
  }
}
