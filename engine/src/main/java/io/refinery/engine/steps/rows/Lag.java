package io.refinery.engine.steps.rows;

import io.refinery.contracts.declaration.Inline;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Retention;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Text;

@Step(
    op = "lag",
    plain = "Copies a value from an earlier row.",
    words = "previous row, row above, shift, change since",
    category = Category.ROWS,
    help = "Copies a value from an earlier row of the same group, or null where there is none.",
    examples =
        @Example(
            step = "{op: lag, column: kwh, by: meter, into: before}",
            input = {
              "{\"meter\":1,\"kwh\":10}",
              "{\"meter\":2,\"kwh\":70}",
              "{\"meter\":1,\"kwh\":14}"
            },
            output = {
              "{\"meter\":1,\"kwh\":10,\"before\":null}",
              "{\"meter\":2,\"kwh\":70,\"before\":null}",
              "{\"meter\":1,\"kwh\":14,\"before\":10}"
            }))
record Lag(@Inline Shift shift, @Inline Retention retention) implements Operation {
  @Override
  public Action compile(Scope scope) {
    Action action = shift.walk().routeOnAnyInput(scope, "lag").forwards(shift.move(scope, "_lag"));
    return retention.bound(scope, action, shift.offset() + " " + Text.fold(shift.column().text()));
  }
}
