package io.refinery.engine.steps.rows;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Walk;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;

@Step(
    op = "top",
    plain = "Keeps the first rows, or the largest.",
    words = "limit, head, first rows, top 10, largest, best",
    category = Category.ROWS,
    help =
        "Keeps the first rows, of the input or of each group. With order, it is a sort that keeps"
            + " only that many of each group; of rows that tie, the earlier ones stay.",
    examples = {
      @Example(
          step = "{op: top, count: 2}",
          input = {"{\"n\":5}", "{\"n\":3}", "{\"n\":9}"},
          output = {"{\"n\":5}", "{\"n\":3}"}),
      @Example(
          step = "{op: top, count: 1, by: shop, order: -total}",
          input = {
            "{\"shop\":\"a\",\"total\":5}",
            "{\"shop\":\"b\",\"total\":7}",
            "{\"shop\":\"a\",\"total\":9}"
          },
          output = {"{\"shop\":\"a\",\"total\":9}", "{\"shop\":\"b\",\"total\":7}"})
    })
record Top(
    @Shown("Rows to keep") @Param("How many rows to keep of each group.") long count,
    @Inline Walk walk)
    implements Operation {

  @Override
  public Action compile(Scope scope) {
    if (count < 0) {
      throw scope.refusal(
          "count", "a count cannot be negative", "for the last rows, give an order with -name");
    }
    return walk.routeOfGroups(scope, "top")
        .forwards((row, order, state) -> keepIfEarly(state), Regrouping.Leaving.BY_ORDER, count);
  }

  private Outcome keepIfEarly(KeyState state) {
    byte[] stored = state.get();
    long kept = stored == null ? 0 : new ByteSource(stored).number();
    if (kept == count) {
      return Outcome.DROP;
    }
    state.put(new ByteSink(8).putNumber(kept + 1).toArray());
    return Outcome.KEEP;
  }
}
