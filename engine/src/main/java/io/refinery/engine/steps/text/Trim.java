package io.refinery.engine.steps.text;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Text;

@Step(
    op = "trim",
    plain = "Removes spaces from the start and end of text.",
    words = "strip, whitespace, remove spaces, leading spaces, trailing spaces",
    category = Category.TEXT,
    help = "Removes white space from the ends of text, no-break spaces too.",
    examples =
        @Example(
            step = "{op: trim, column: name}",
            input = "{\"name\":\"  Acme Ltd \"}",
            output = "{\"name\":\"Acme Ltd\"}"))
record Trim(
    @Inline Cells cells,
    @Shown("At which ends") @Param(value = "Which ends to trim.", otherwise = "both") Side side)
    implements Operation {

  enum Side {
    BOTH,
    START,
    END
  }

  @Override
  public RowAction compile(Scope scope) {
    return cells.tidy(
        scope,
        switch (side) {
          case BOTH -> Text::strip;
          case START -> Text::stripStart;
          case END -> Text::stripEnd;
        },
        (batch, texts) -> texts.stripped(side != Side.END, side != Side.START));
  }
}
