package io.refinery.stream.replay;

import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds, among the rows of a replayed record, those that were written when it first came. */
final class WrittenRows {
  /** For each row, the digest under which it was written, or else 0. */
  private final long[] earlier;

  private final List<Long> unmatched = new ArrayList<>();

  /**
   * Rows are known by their content. Where that has changed, as after an edit, they are known by
   * their place, provided that the record makes as many as it did.
   */
  WrittenRows(List<Long> before, List<InFlightRow> rows) {
    earlier = new long[rows.size()];
    Map<Long, Integer> left = new HashMap<>();
    before.stream()
        .filter(digest -> digest != EndedRows.NOT_WRITTEN)
        .forEach(digest -> left.merge(digest, 1, Integer::sum));
    for (int i = 0; i < rows.size() && !left.isEmpty(); i++) {
      if (rows.get(i).result() instanceof RowResult.Refined refined) {
        long digest = EndedRows.digest(refined.outputs());
        if (left.containsKey(digest)) {
          left.compute(digest, (same, count) -> count == 1 ? null : count - 1);
          earlier[i] = digest;
        }
      }
    }
    if (!left.isEmpty() && before.size() == rows.size()) {
      Arrays.setAll(earlier, before::get);
    } else {
      left.forEach((digest, count) -> unmatched.addAll(Collections.nCopies(count, digest)));
    }
  }

  long digestOf(int row) {
    return earlier[row];
  }

  /** The rows that were written, but that the record did not make this time. */
  List<Long> unmatched() {
    return unmatched;
  }
}
