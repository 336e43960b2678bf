package io.refinery.engine.steps.structure;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes rows that hold some columns of another, and new ones, and no room for the rest. */
final class Narrowing {
  private final int[] kept;
  private final Shape shape;
  private final int place;
  private final int added;

  /** The new columns stand at {@code place} among those that are kept. */
  Narrowing(Shape input, int[] kept, List<String> added, int place) {
    this.kept = kept;
    this.place = place;
    this.added = added.size();
    shape = Shape.of(input.pick(kept).with(added, place).names());
  }

  /** A row like this one, with the new columns null. */
  Row of(Row row) {
    Row made = row.blank(shape);
    for (int i = 0; i < kept.length; i++) {
      made.setFrom(i < place ? i : i + added, row, kept[i]);
    }
    return made;
  }

  /** Why one row cannot become so many, or null if it can. */
  @Nullable Failure excess(int rows) {
    return rows <= Limits.ROWS_FROM_ONE && (long) rows * shape.size() <= Limits.CELLS_FROM_ONE
        ? null
        : new Failure(
            "one row would become %d rows of %d columns; the limit is %d rows and %d cells"
                .formatted(rows, shape.size(), Limits.ROWS_FROM_ONE, Limits.CELLS_FROM_ONE));
  }
}
