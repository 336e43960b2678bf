package io.refinery.engine.dplyr;

import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two uses of a group's summaries: as a row of their own, or beside each row of the group. */
final class GroupPasses {
  private GroupPasses() {}

  /** Gives every row the figures of its group, and keeps the rows in order. */
  static WholeAction recycling(Ordering groups, Figures figures) {
    return (workspace, onward) ->
        new WholeAction.Gathering() {
          private final GroupTally tally = new GroupTally(figures, workspace);
          private final Regrouping rows = new Regrouping(workspace);

          @Override
          public void add(Row row) {
            List<@Nullable Object> arguments = new ArrayList<>();
            Outcome outcome = figures.read(row, arguments);
            if (outcome != Outcome.KEEP) {
              onward.pass(row, outcome);
              return;
            }
            byte[] key = groups.bytes(row);
            // As a block, the key sorts the tally's groups the way that the rows' groups are
            // sorted.
            tally.add(
                new ByteSink(key.length + 2).putBlock(key).toArray(),
                () -> Regrouping.NOTHING,
                arguments);
            rows.add(key, Regrouping.NOTHING, Regrouping.NOTHING, row);
          }

          @Override
          public void finish() {
            rows.finish(
                group -> {
                  List<@Nullable Object> results = tally.next().results();
                  return (row, order) -> figures.write(row, results);
                },
                Regrouping.Leaving.AS_THEY_CAME,
                onward);
            tally.close();
          }
        };
  }

  /** Makes a row of each group, with its keys and figures, in the order of the keys. */
  static WholeAction summarising(Ordering groups, Shape keyColumns, Figures figures) {
    return (workspace, onward) ->
        new WholeAction.Gathering() {
          private final GroupTally tally = new GroupTally(figures, workspace);

          @Override
          public void add(Row row) {
            List<@Nullable Object> arguments = new ArrayList<>();
            Outcome outcome = figures.read(row, arguments);
            if (outcome == Outcome.KEEP) {
              tally.add(groups.bytes(row), () -> label(row), arguments);
              onward.aggregated(row);
            } else {
              onward.pass(row, outcome);
            }
          }

          @Override
          public void finish() {
            if (!tally.hasNext() && groups.keys().isEmpty()) {
              pass(Row.of(keyColumns, List.of(), new Origin.Made(1)), tally.ofNothing());
            }
            for (long number = 1; tally.hasNext(); number++) {
              GroupTally.Group group = tally.next();
              ByteSource label = new ByteSource(group.label().array());
              Origin origin = new Origin.Made(number).with(ValueCodec.readObject(label));
              List<@Nullable Object> keys = new ArrayList<>();
              while (label.hasMore()) {
                keys.add(ValueCodec.read(label));
              }
              pass(Row.of(keyColumns, keys, origin), group.results());
            }
            tally.close();
          }

          private byte[] label(Row row) {
            ByteSink label = new ByteSink(32);
            ValueCodec.write(row.origin().constants(), label);
            groups.keys().forEach(key -> ValueCodec.write(key.term().evaluate(row), label));
            return label.toArray();
          }

          private void pass(Row row, List<@Nullable Object> results) {
            onward.pass(row, figures.write(row, results));
          }
        };
  }
}
