package io.refinery.engine.workspace;

/** The part of a run's memory that one table on the heap has been granted. */
public interface Allowance {
  /** Asks for more. Whoever is refused moves the table to a {@link Sorter} and releases it all. */
  boolean take(long bytes);

  void release();
}
