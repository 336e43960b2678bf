package io.refinery.engine.batch;

/** What a step does to each row, done to a batch. Threads may share it. */
@FunctionalInterface
public interface BatchAction {
  /**
   * Does to each live row exactly what the step would, or sets that row aside. It gives false if it
   * cannot work on such columns, and what it has written by then is undone.
   */
  boolean apply(RowBatch batch);
}
