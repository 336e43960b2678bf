package io.refinery.engine.meaning;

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
}
