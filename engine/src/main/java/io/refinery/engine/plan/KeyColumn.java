package io.refinery.engine.plan;

import io.refinery.engine.privacy.Observations;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;
import java.util.List;
import java.util.Map;

/**
 * Finds out, from a topic's first records, whether their key is the value of one column, or of a
 * member within it. Only then does a tombstone say which row to delete in a target that is keyed by
 * that column.
 */
final class KeyColumn {
  private static final int FIRST_RECORDS = 100;
  private static final String SEEN = "seen";
  private static final String SAME = "same";
  private static final String DIFFERENT = "different";

  private final String name;
  private final Slot column;
  private final List<String> members;
  private final Observations.Subject records;

  KeyColumn(String column, List<String> members, Observations observations) {
    this.column = new Slot(column);
    // Once a step has named the path, the flow knows it as a column.
    this.members = column.endsWith("." + String.join(".", members)) ? List.of() : members;
    name = this.members.isEmpty() ? column : column + "." + String.join(".", members);
    records = observations.about("keys that are " + name);
  }

  String name() {
    return name;
  }

  /** As much of the column's value as a record's key tells. */
  Object valueFor(Object key) {
    Object value = key;
    for (int depth = members.size() - 1; depth >= 0; depth--) {
      value = Map.of(members.get(depth), value);
    }
    return value;
  }

  /** Says whether more records are wanted. */
  boolean observe(Row row) {
    if (records.get(SEEN) >= FIRST_RECORDS) {
      return false;
    }
    records.count(SEEN, 1, 0, FIRST_RECORDS);
    Object key = row.origin().decodedKey();
    Object value = column.get(row);
    for (String member : members) {
      value = value instanceof Map<?, ?> object ? object.get(member) : null;
    }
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
