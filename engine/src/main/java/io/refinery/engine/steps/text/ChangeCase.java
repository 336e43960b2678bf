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
    op = "change_case",
    plain = "Puts text in capitals, small letters or title case.",
    words =
        "uppercase, lowercase, upper case, lower case, capitalize, capitalise, capitals, proper case, title case",
    category = Category.TEXT,
    help = "Puts text in lower, upper or title case, by Unicode's rules.",
    examples =
        @Example(
            step = "{op: change_case, column: name, to: title}",
            input = "{\"name\":\"ÉLAN de l'est\"}",
            output = "{\"name\":\"Élan De L'est\"}"))
record ChangeCase(
    @Inline Cells cells,
    @Shown(
            value = "Case",
            choices = {"lower=lower case", "upper=UPPER CASE", "title=Title Case"})
        @Param("The case that they get.")
        LetterCase to)
    implements Operation {

  enum LetterCase {
    LOWER,
    UPPER,
    TITLE
  }

  @Override
  public RowAction compile(Scope scope) {
    if (to == LetterCase.TITLE) {
      return cells.tidy(scope, Text::title);
    }
    boolean upper = to == LetterCase.UPPER;
    return cells.tidy(
        scope, upper ? Text::upper : Text::lower, (batch, texts) -> texts.inCase(batch, upper));
  }
}
