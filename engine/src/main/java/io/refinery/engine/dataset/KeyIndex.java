package io.refinery.engine.dataset;

/** The values of one column of a dataset. */
@FunctionalInterface
public interface KeyIndex {
  /**
   * Whether the column holds this key.
   *
   * @param text the value as its input spelt it
   */
  boolean contains(Object value, String text);
}
