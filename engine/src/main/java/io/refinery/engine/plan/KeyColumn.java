package io.refinery.engine.plan;

import io.refinery.engine.privacy.Observations;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;

/**
 * Finds out, from a topic's first records, whether their key is the value of one column. Only then
 * does a tombstone say which row to delete in a target that is keyed by that column.
 */
final class KeyColumn {
  private static final int FIRST_RECORDS = 100;
  private static final String SEEN = "seen";
  private static final String SAME = "same";
  private static final String DIFFERENT = "different";

  private final Slot column;
  private final Observations.Subject records;

  KeyColumn(String column, Observations observations) {
    this.column = new Slot(column);
    records = observations.about("keys that are " + column);
  }

  /** Says whether more records are wanted. */
  boolean observe(Row row) {
    if (records.get(SEEN) >= FIRST_RECORDS) {
      return false;
    }
    records.count(SEEN, 1, 0, FIRST_RECORDS);
    Object key = row.origin().decodedKey();
    Object value = column.get(row);
    if (key != null && value != null) {
      records.count(plain(key).equals(plain(value)) ? SAME : DIFFERENT, 1, 0, FIRST_RECORDS);
    }
    return true;
  }

  boolean isTheKey() {
    return records.get(SAME) > records.get(DIFFERENT);
  }

  boolean mayBeTheKey() {
    return isTheKey() || records.get(DIFFERENT) == 0;
  }

  private static String plain(Object value) {
    return Text.fold(Text.strip(Keys.canonical(value)));
  }
}
