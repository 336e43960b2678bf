package io.refinery.engine.privacy;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a hidden column held in a record as it came. That is what its key holds, whatever the steps
 * above have made of the value, and for every row that they have made of the record.
 */
final class SourceValues {
  private record Last(Fields record, HiddenValues values) {}

  private final Selector selector;

  // Threads may race here: an entry is immutable, and a stale one only costs a second look.
  private volatile @Nullable Last last;

  SourceValues(Selector selector) {
    this.selector = selector;
  }

  /** Null where they are just those that the row has. */
  @SuppressWarnings("ReferenceEquality") // The rows of one record share its very fields.
  @Nullable HiddenValues beyond(List<Object> inRow, Fields record) {
    Last known = last;
    if (known != null && known.record == record) {
      return known.values;
    }
    List<Object> found = new ArrayList<>();
    record.rows(new Origin.Numbered(1)).forEach(row -> found.addAll(takeOut(row)));
    if (found.equals(inRow)) {
      return null;
    }
    HiddenValues values = new HiddenValues(found);
    last = new Last(record, values);
    return values;
  }

  /** Gives the values of a source row, and leaves null in their place. */
  List<Object> takeOut(Row source) {
    return selector.apply(source, value -> null).values;
  }
}
