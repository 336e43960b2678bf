package io.refinery.engine.batch;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * One value for each row of a batch. It never changes once it is filled, and what it holds for a
 * row that is not {@linkplain RowBatch#isLive live} means nothing.
 */
public sealed interface Vector permits TextVector, NumberVector, BooleanVector {
  Type type();

  boolean isNull(int row);

  /** The value as a row holds it. */
  @Nullable Object value(int row);

  /** The same value for every row, or null if no vector can hold it. */
  static @Nullable Vector of(@Nullable Object value, RowBatch batch) {
    if (value instanceof Boolean truth) {
      return BooleanVector.of(truth, batch.size());
    } else if (value instanceof Number number) {
      return NumberVector.of(number, batch.size());
    }
    return value == null || (value instanceof String text && Text.isWellFormed(text))
        ? TextVector.of((String) value, batch)
        : null;
  }

  /** These values, with the other's where they are null. Null unless both are of one type. */
  default @Nullable Vector orElse(Vector other) {
    if (this instanceof TextVector own && other instanceof TextVector texts) {
      return own.filledFrom(texts);
    }
    return this instanceof NumberVector own
            && other instanceof NumberVector numbers
            && type() == other.type()
        ? own.filledFrom(numbers)
        : null;
  }

  /** The live rows that are null, or else those that are not. It gives null in place of all. */
  default boolean @Nullable [] rowsWhere(RowBatch batch, boolean isNull) {
    boolean[] rows = new boolean[batch.size()];
    boolean all = true;
    for (int row = 0; row < rows.length; row++) {
      rows[row] = isNull(row) == isNull;
      all &= rows[row] || !batch.isLive(row);
    }
    return all ? null : rows;
  }
}
