package io.refinery.connectors.table;

import io.refinery.engine.row.Row;

/** One change to a table: a row to write, or one whose keys say which rows to delete. */
public record RowChange(Row row, boolean deletes, boolean empties) {
  public static RowChange put(Row row) {
    return new RowChange(row, false, false);
  }

  /** Only the key columns of the row count. */
  public static RowChange delete(Row keys) {
    return new RowChange(keys, true, false);
  }

  /** Deletes every row. The one that is given is only for a reject to show. */
  public static RowChange empty(Row cause) {
    return new RowChange(cause, true, true);
  }
}
