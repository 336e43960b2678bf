package io.refinery.engine.steps.reference;

import io.refinery.contracts.Limits;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.workspace.Workspace;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A right or full join. The dataset's rows that nothing matched follow the input's, with their
 * keys.
 */
record OuterJoin(
    Matching matching, JoinedColumns joined, boolean keepsUnmatched, Shape columns, Dataset dataset)
    implements WholeAction {
  @Override
  public Gathering begin(Workspace workspace, Onward onward) {
    BitSet matched = new BitSet();
    return new Gathering() {
      @Override
      public void add(Row row) {
        onward.pass(
            row,
            matching.then(
                row,
                Limits.JOIN_MATCHES + 1,
                rows -> {
                  Outcome outcome = joined.add(row, rows, keepsUnmatched);
                  if (!(outcome instanceof Outcome.Rejected)) {
                    IntStream.of(rows).forEach(matched::set);
                  }
                  return outcome;
                }));
      }

      @Override
      public void finish() {
        for (int number = matched.nextClearBit(0);
            number < dataset.rows().count();
            number = matched.nextClearBit(number + 1)) {
          onward.pass(alone(number), Outcome.KEEP);
        }
      }
    };
  }

  @Override
  public boolean addsRows() {
    return true;
  }

  private Row alone(int number) {
    List<@Nullable Object> values = dataset.rows().values(number);
    Row row =
        Row.of(columns, Collections.nCopies(columns.size(), null), new Origin.Made(number + 1L));
    for (int key = 0; key < matching.ownKeys().size(); key++) {
      matching
          .ownKeys()
          .get(key)
          .set(row, dataset.rows().reader(matching.datasetKeys().get(key)).apply(values));
    }
    return joined.fill(row, values);
  }
}
