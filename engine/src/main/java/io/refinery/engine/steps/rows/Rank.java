package io.refinery.engine.steps.rows;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Walk;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.Arrays;
import java.util.List;

@Step(
    op = "rank",
    plain = "Numbers the rows, or ranks them.",
    words = "row number, index, numbering, position, sequence",
    category = Category.ROWS,
    help =
        "Writes each row's place in its group, from 1, and leaves the rows where they are. Nulls"
            + " rank last. Without order, it numbers the rows as they come.",
    examples = {
      @Example(
          step = "{op: rank, order: -score}",
          input = {"{\"score\":7}", "{\"score\":9}", "{\"score\":9}"},
          output = {
            "{\"score\":7,\"rank\":3}",
            "{\"score\":9,\"rank\":1}",
            "{\"score\":9,\"rank\":1}"
          }),
      @Example(
          step = "{op: rank, by: user, into: visit}",
          input = {"{\"user\":\"a\"}", "{\"user\":\"b\"}", "{\"user\":\"a\"}"},
          output = {
            "{\"user\":\"a\",\"visit\":1}",
            "{\"user\":\"b\",\"visit\":1}",
            "{\"user\":\"a\",\"visit\":2}"
          })
    })
record Rank(
    @Inline Walk walk,
    @Shown(
            value = "Equal rows rank",
            choices = {"shared=1, 1, 3", "dense=1, 1, 2", "distinct=1, 2, 3"})
        @Param(
            value = "How ties rank: shared is 1, 1, 3; dense is 1, 1, 2; distinct is 1, 2, 3.",
            otherwise = "shared")
        Ties ties,
    @Shown("Name of the new column") @Param(value = "The column to write.", otherwise = "rank")
        ColumnName into)
    implements Operation {

  enum Ties {
    SHARED,
    DENSE,
    DISTINCT
  }

  @Override
  public Action compile(Scope scope) {
    Walk.Route route = walk.routeOfGroups(scope, "rank");
    RowAction vacancy = NewColumns.reserve(scope, List.of(into), List.of());
    Output output = scope.write(into.text(), Type.INTEGER);
    return route.forwards(
        (row, order, state) -> {
          Outcome outcome = vacancy.apply(row);
          return outcome == Outcome.KEEP ? output.set(row, next(order, state)) : outcome;
        });
  }

  /** The state is the number of rows so far, and the rank and order of the last. */
  private long next(byte[] order, KeyState state) {
    long rows = 1;
    long rank = 1;
    byte[] stored = state.get();
    if (stored != null) {
      ByteSource last = new ByteSource(stored);
      rows = last.number() + 1;
      rank = last.number();
      if (ties == Ties.DISTINCT || order.length == 0 || !Arrays.equals(order, last.block())) {
        rank = ties == Ties.DENSE ? rank + 1 : rows;
      }
    }
    state.put(new ByteSink(32).putNumber(rows).putNumber(rank).putBlock(order).toArray());
    return rank;
  }
}
