package io.refinery.engine.steps.types;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.step.ValueTable;
import java.util.List;

@Step(
    op = "set_missing",
    plain = "Treats placeholders such as N/A as missing.",
    words = "null, blank, na, placeholder, clear values, empty",
    category = Category.TYPES,
    help = "Turns the values that stand for missing data into null.",
    suggestedFor = {"text", "integer", "decimal"},
    examples =
        @Example(
            step =
                "{op: set_missing, column: age, values: [-999, unknown, \"\"], ignore_case: true}",
            input = {"{\"age\":-999.0}", "{\"age\":\"Unknown\"}", "{\"age\":41}"},
            output = {"{\"age\":null}", "{\"age\":null}", "{\"age\":41}"}))
record SetMissing(
    @Inline Cells cells,
    @Shown("Values that mean missing")
        @Param(value = "The values that mean missing.", alias = "value")
        List<String> values,
    @Shown("Ignore case") @Param(value = "Whether they match in any case.", otherwise = "false")
        boolean ignoreCase)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    if (values.isEmpty()) {
      throw scope.refusal("values", "no value is listed", "list at least one");
    }
    ValueTable<String> missing = new ValueTable<>(ignoreCase);
    values.forEach(value -> missing.add(value, value));
    return cells.each(
        scope,
        Takes.ANYTHING,
        column -> {
          Slot slot = new Slot(column.name());
          return row -> {
            if (missing.find(slot, row) != null) {
              slot.set(row, null);
            }
            return Outcome.KEEP;
          };
        });
  }
}
