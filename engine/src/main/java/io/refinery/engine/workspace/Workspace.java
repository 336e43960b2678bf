package io.refinery.engine.workspace;

import io.refinery.engine.row.Row;

/**
 * Where the steps of one bounded run keep what may outgrow memory. It serves one thread. A disk
 * that fails is reported by an unchecked exception, which ends the run.
 */
public interface Workspace {
  Sorter sorter();

  Allowance allowance();

  /** The row as bytes, with its origin, its record and the spelling of its untouched values. */
  byte[] park(Row row);

  Row restore(byte[] parked);
}
