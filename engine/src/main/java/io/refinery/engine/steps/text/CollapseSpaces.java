package io.refinery.engine.steps.text;

import io.refinery.contracts.declaration.Inline;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Text;

@Step(
    op = "collapse_spaces",
    plain = "Turns repeated spaces and line breaks into one space.",
    words = "double spaces, extra spaces, whitespace, line breaks",
    category = Category.TEXT,
    help =
        "Turns each run of white space, line breaks and no-break spaces too, into one space, and"
            + " removes it from the ends.",
    suggestedFor = {"text", "natural_language"},
    examples =
        @Example(
            step = "{op: collapse_spaces, column: name}",
            input = "{\"name\":\" Acme \\t Tools\\nLtd \"}",
            output = "{\"name\":\"Acme Tools Ltd\"}"))
record CollapseSpaces(@Inline Cells cells) implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    return cells.tidy(scope, CollapseSpaces::collapse);
  }

  private static String collapse(String text) {
    StringBuilder out = new StringBuilder(text.length());
    boolean gap = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Text.isSpace(c)) {
        gap = !out.isEmpty();
      } else {
        (gap ? out.append(' ') : out).append(c);
        gap = false;
      }
    }
    return out.toString();
  }
}
