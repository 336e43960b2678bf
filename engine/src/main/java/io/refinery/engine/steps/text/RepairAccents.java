package io.refinery.engine.steps.text;

import io.refinery.contracts.declaration.Inline;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Mojibake;

@Step(
    op = "repair_accents",
    plain = "Mends garbled letters, such as Ã© for é.",
    words = "mojibake, encoding, garbled, strange characters",
    category = Category.TEXT,
    help =
        "Restores letters that were garbled when UTF-8 was read as Windows-1252, so that Ã© is é"
            + " again. Other text stays as it is.",
    examples =
        @Example(
            step = "{op: repair_accents, column: name}",
            input = {"{\"name\":\"ZoÃ«â€™s\"}", "{\"name\":\"“CAFÉ” in São Paulo\"}"},
            output = {"{\"name\":\"Zoë’s\"}", "{\"name\":\"“CAFÉ” in São Paulo\"}"}))
record RepairAccents(@Inline Cells cells) implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    return cells.tidy(scope, Mojibake::repaired);
  }
}
