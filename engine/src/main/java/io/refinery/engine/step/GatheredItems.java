package io.refinery.engine.step;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;

/** Takes the items of all rows through a step that needs all of them, and puts them back. */
record GatheredItems(WholeAction step, ItemRows items) implements WholeAction {
  /** The same for a keyed step whose groups are of items, so that one row is in several. */
  static GatheredItems of(KeyedAction step, ItemRows items) {
    return new GatheredItems(
        (workspace, onward) ->
            new Gathering() {
              private final Regrouping rows = new Regrouping(workspace);

              @Override
              public void add(Row row) {
                byte[] key = step.key(row);
                if (key == null) {
                  rows.addUnchanged(row);
                } else {
                  rows.add(key, Regrouping.NOTHING, Regrouping.NOTHING, row);
                }
              }

              @Override
              public void finish() {
                rows.finish(
                    group -> {
                      KeyState state = new HeldState(null);
                      return (row, order) -> step.apply(row, state);
                    },
                    Regrouping.Leaving.AS_THEY_CAME,
                    onward);
              }
            },
        items);
  }

  @Override
  public Gathering begin(Workspace workspace, Onward onward) {
    return new Run(workspace, onward);
  }

  private final class Run implements Gathering {
    private final Workspace workspace;
    private final Onward onward;
    private final Sorter rows;
    private final BitSet ended = new BitSet();
    private int count;

    Run(Workspace workspace, Onward onward) {
      this.workspace = workspace;
      this.onward = onward;
      rows = workspace.sorter();
    }

    @Override
    public void add(Row row) {
      Outcome outcome = items.forEach(row, item -> Outcome.KEEP);
      if (outcome == Outcome.KEEP) {
        rows.add(OrderKey.of(count), workspace.park(row));
        count = Math.incrementExact(count);
      } else {
        onward.pass(row, outcome);
      }
    }

    @Override
    public void finish() {
      Results results = new Results();
      if (results.hasRejects) {
        // The other items of a rejected row must not count, so the step runs again without them.
        results.passOn(false);
        results = new Results();
      }
      results.passOn(true);
      rows.close();
    }

    /** What the step makes of the items of the rows that are left, in their order. */
    private final class Results implements Onward {
      private final Sorter byTag = workspace.sorter();
      private boolean hasRejects;
      private long tags;

      Results() {
        Gathering gathering = step.begin(workspace, this);
        forEachRow(
            (number, row) -> {
              var unused =
                  items.forEach(
                      row,
                      item -> {
                        Row own = item.copy();
                        own.set(ItemRows.TAG, tags++);
                        gathering.add(own);
                        return Outcome.KEEP;
                      });
            });
        gathering.finish();
      }

      @Override
      public void pass(Row item, Outcome outcome) {
        ByteSink result = new ByteSink(64);
        if (outcome instanceof Outcome.Rejected rejected) {
          hasRejects = true;
          ValueCodec.write(Arrays.asList(rejected.column(), rejected.reason()), result);
        } else {
          ValueCodec.write(null, result);
          result.put(workspace.park(item));
        }
        byTag.add(OrderKey.of((Long) requireNonNull(item.get(ItemRows.TAG))), result.toArray());
      }

      @Override
      public void aggregated(Row item) {
        throw new IllegalStateException("a step that writes to items makes no rows of them");
      }

      /** Passes on the rejected rows, and in the last round the others too. */
      void passOn(boolean isLast) {
        Cursor next = byTag.read();
        forEachRow(
            (number, row) -> {
              Row filled = row.copy();
              List<Outcome> rejects = new ArrayList<>(0);
              Outcome outcome = items.forEach(filled, item -> fill(item, next, rejects));
              outcome = rejects.isEmpty() ? outcome : rejects.get(0);
              if (isLast || outcome != Outcome.KEEP) {
                ended.set(number);
                onward.pass(outcome == Outcome.KEEP ? filled : row, outcome);
              }
            });
        byTag.close();
      }

      /** A reject does not end the loop, as the cursor must get past all of the row's items. */
      private Outcome fill(Row item, Cursor next, List<Outcome> rejects) {
        ByteSource result = new ByteSource(next.value());
        next.advance();
        if (ValueCodec.read(result) instanceof List<?> reject) {
          rejects.add(new Outcome.Rejected((String) reject.get(0), (String) reject.get(1)));
        } else {
          item.set(ItemRows.ITEM, workspace.restore(result.rest()).cell(ItemRows.ITEM));
        }
        return Outcome.KEEP;
      }
    }

    private void forEachRow(BiConsumer<Integer, Row> action) {
      int number = 0;
      for (Cursor cursor = rows.read(); cursor.hasEntry(); cursor.advance(), number++) {
        if (!ended.get(number)) {
          action.accept(number, workspace.restore(cursor.value()));
        }
      }
    }
  }
}
