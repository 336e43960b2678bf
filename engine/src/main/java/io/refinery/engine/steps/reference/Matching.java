package io.refinery.engine.steps.reference;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Outcome;
import java.util.List;
import java.util.function.Function;

/**
 * A join's condition at work.
 *
 * @param recovers whether a row that cannot be matched counts as having no match
 * @param mayRepeat whether a row may have several matches
 */
record Matching(
    Search search,
    List<Slot> ownKeys,
    List<String> datasetKeys,
    boolean recovers,
    boolean mayRepeat) {
  @FunctionalInterface
  interface Search {
    /** The numbers of the rows that match, of which this many will do; or else a reject. */
    Object rows(Row row, int most);
  }

  Outcome then(Row row, int most, Function<int[], Outcome> withMatches) {
    Object found = search.rows(row, most);
    if (found instanceof int[] rows) {
      return withMatches.apply(rows);
    }
    return recovers ? withMatches.apply(new int[0]) : (Outcome) found;
  }
}
