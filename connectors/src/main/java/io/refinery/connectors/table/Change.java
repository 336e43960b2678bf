package io.refinery.connectors.table;

import io.refinery.engine.row.Row;

/** One change to a table: a row to write, or one whose keys say which rows to delete. */
public record Change(Row row, boolean deletes) {
  public static Change put(Row row) {
    return new Change(row, false);
  }

  /** Only the key columns of the row count. */
  public static Change delete(Row keys) {
    return new Change(keys, true);
  }
}
