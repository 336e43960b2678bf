package io.refinery.connectors.table;

import io.refinery.engine.row.Row;

/** One change to a table: a row to write, or one whose keys say which rows to delete. */
public record Change(Row row, boolean deletes, boolean empties) {
  public static Change put(Row row) {
    return new Change(row, false, false);
  }

  /** Only the key columns of the row count. */
  public static Change delete(Row keys) {
    return new Change(keys, true, false);
  }

  /** Deletes every row. The one that is given is only for a reject to show. */
  public static Change empty(Row cause) {
    return new Change(cause, true, true);
  }
}
