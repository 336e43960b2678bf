package io.refinery.engine.meaning;

import io.refinery.engine.row.Column;

/** Tells the values that have a meaning from those that do not. */
@FunctionalInterface
public interface Rule {
  boolean accepts(Cell cell);

  /**
   * Whether a valid value is also a sign of the meaning, in a column whose name gives no hint. 52.5
   * is a valid latitude, but no reason to think that it is one.
   */
  default boolean isSign(Cell valid) {
    return true;
  }

  /** Whether one such value shows that the column has another meaning, whatever the rest show. */
  default boolean isRuledOutBy(Cell cell) {
    return false;
  }

  /** Whether the meaning can be found in this column, going by what is known beside its values. */
  default boolean suits(Column column) {
    return true;
  }
}
