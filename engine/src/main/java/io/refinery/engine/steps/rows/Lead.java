package io.refinery.engine.steps.rows;

import io.refinery.contracts.declaration.Inline;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;

@Step(
    op = "lead",
    plain = "Copies a value from a later row.",
    words = "next row, row below",
    category = Category.ROWS,
    help = "Copies a value from a later row of the same group, or null where there is none.",
    examples =
        @Example(
            step = "{op: lead, column: stop, order: at}",
            input = {"{\"at\":2,\"stop\":\"Bonn\"}", "{\"at\":1,\"stop\":\"Köln\"}"},
            output = {
              "{\"at\":2,\"stop\":\"Bonn\",\"stop_lead\":null}",
              "{\"at\":1,\"stop\":\"Köln\",\"stop_lead\":\"Bonn\"}"
            }))
record Lead(@Inline Shift shift) implements Operation {
  @Override
  public Action compile(Scope scope) {
    return shift.walk().route(scope, "lead").backwards(shift.move(scope, "_lead"));
  }
}
