package io.refinery.engine.step;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import org.jspecify.annotations.Nullable;

/** A row that an operator has emitted, and that was kept as JSON in a reject. */
public final class WrittenRow {
  private WrittenRow() {}

  /**
   * Gives the known columns their types again.
   *
   * @param ifLacking why a row without one of them is rejected, or null if it may lack any
   */
  public static Outcome retype(Row written, RowSchema known, @Nullable String ifLacking) {
    for (Column column : known.columns()) {
      int position = written.shape().find(column.name());
      if (position == Shape.ABSENT && ifLacking != null) {
        return new Outcome.Rejected(column.name(), ifLacking);
      } else if (position != Shape.ABSENT && column.type() != Type.ANY) {
        Object typed = Conversion.to(column.type()).apply(written.get(position));
        if (typed instanceof Failure failure) {
          return new Outcome.Rejected(column.name(), failure.reason());
        }
        written.set(position, typed);
      }
    }
    return Outcome.KEEP;
  }
}
