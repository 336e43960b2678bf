package io.refinery.engine.steps.text;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.NumberText;

@Step(
    op = "pad",
    plain = "Fills text up to a length, such as with leading zeros.",
    words = "leading zeros, zero fill, fixed width",
    category = Category.TEXT,
    help =
        "Fills text up to a width. Longer text is never cut, and a number is padded as its input"
            + " spelt it. Zeros go after a number's sign.",
    suggestedFor = {"text", "integer"},
    examples =
        @Example(
            step = "{op: pad, column: zip, width: 5, with: 0}",
            input = {"{\"zip\":2134}", "{\"zip\":\"123456\"}", "{\"zip\":-42}"},
            output = {"{\"zip\":\"02134\"}", "{\"zip\":\"123456\"}", "{\"zip\":\"-0042\"}"}))
record Pad(
    @Inline Cells cells,
    @Shown(value = "Width", hint = "In characters.")
        @Param("How many characters the text is to have.")
        int width,
    @Shown("Fill with") @Param(value = "What it is filled with.", otherwise = "' '") String with,
    @Shown("Fill at the") @Param(value = "Where the filling goes.", otherwise = "start") End side)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    if (width < 1 || width > Limits.PAD_WIDTH) {
      throw scope.refusal("width", "a width is from 1 to " + Limits.PAD_WIDTH, null);
    } else if (with.isEmpty()) {
      throw scope.refusal("with", "empty text cannot pad anything", "give a character");
    }
    return cells.edit(scope, Takes.TEXT, type -> Type.STRING, this::pad);
  }

  private Object pad(String text) {
    if (side == End.END) {
      return Characters.padEnd(text, width, with);
    } else if (with.equals("0") && text.startsWith("-") && NumberText.isBareNumber(text)) {
      return "-" + Characters.padStart(text.substring(1), width - 1L, with);
    }
    return Characters.padStart(text, width, with);
  }
}
