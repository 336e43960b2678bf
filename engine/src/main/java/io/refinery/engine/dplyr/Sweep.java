package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.workspace.Workspace;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Goes through each group's rows in some order, and leaves a value in each. Rows keep their order.
 */
record Sweep(Ordering groups, Rule rule, Slot result, boolean recovers) implements WholeAction {
  private static final byte[] PRESENT = {1};

  enum Course {
    FORWARDS,
    BACKWARDS,
    ASCENDING,
    DESCENDING
  }

  /** Gives a value, null or a failure for each row of one group in turn. */
  @FunctionalInterface
  interface Move {
    @Nullable Object next(@Nullable Object value, Row row);
  }

  /**
   * A window function.
   *
   * @param moves starts a group. On a course by value, it is told how many values are not NA.
   */
  record Rule(Term argument, Type type, Course course, LongFunction<Move> moves) {}

  @Override
  public Gathering begin(Workspace workspace, Onward onward) {
    Regrouping rows = new Regrouping(workspace);
    boolean byValue = rule.course == Course.ASCENDING || rule.course == Course.DESCENDING;
    return new Gathering() {
      private long count;

      @Override
      public void add(Row row) {
        Outcome outcome = Figures.set(row, result, rule.argument.evaluate(row), recovers);
        if (outcome != Outcome.KEEP) {
          onward.pass(row, outcome);
          return;
        }
        Object value = result.get(row);
        ByteSink order = new ByteSink(16);
        if (byValue) {
          OrderKey.write(value, rule.course == Course.DESCENDING, order);
        } else if (rule.course == Course.BACKWARDS) {
          order.put(OrderKey.of(--count));
        }
        rows.add(
            groups.bytes(row), order.toArray(), value == null ? Regrouping.NOTHING : PRESENT, row);
      }

      @Override
      public void finish() {
        rows.finish(
            group -> {
              long[] present = {0};
              if (byValue) {
                group.survey(note -> present[0] += note.length);
              }
              Move move = rule.moves.apply(present[0]);
              return (row, order) ->
                  Figures.set(row, result, move.next(result.get(row), row), recovers);
            },
            Regrouping.Leaving.AS_THEY_CAME,
            onward);
      }
    };
  }
}
