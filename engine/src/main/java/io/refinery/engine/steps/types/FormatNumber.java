package io.refinery.engine.steps.types;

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
import io.refinery.engine.value.NumberPattern;
import org.jspecify.annotations.Nullable;

@Step(
    op = "format_number",
    plain = "Writes numbers as text, with separators or a sign.",
    words = "number format, currency, thousands separator, percent format",
    category = Category.TYPES,
    help =
        "Writes numbers as text. In the format, 0 is a digit, # one that may be left out, \",\""
            + " parts groups, \".\" is the decimal mark and % multiplies by 100. Halves round away"
            + " from zero.",
    suggestedFor = {"integer", "decimal"},
    examples = {
      @Example(
          step = "{op: format_number, column: price, format: \"#,##0.00 €\", decimal_mark: \",\"}",
          input = "{\"price\":1245.205}",
          output = "{\"price\":\"1.245,21 €\"}"),
      @Example(
          step = "{op: format_number, column: share, format: \"0.#%\", into: label}",
          input = "{\"share\":0.125}",
          output = "{\"share\":0.125,\"label\":\"12.5%\"}")
    })
record FormatNumber(
    @Inline Cells cells,
    @Shown(value = "Written as", hint = "Such as #,##0.00 or 0.0%.")
        @Param("A pattern such as \"#,##0.00\".")
        String format,
    @Shown(value = "Sign before the fraction", use = Shown.Use.RARE)
        @Param(value = "What is written for the format's \".\".", otherwise = "'.'")
        String decimalMark,
    @Shown(value = "Sign between thousands", use = Shown.Use.RARE)
        @Param(
            "What is written for its \",\". The default is \",\", or \".\" beside a decimal comma.")
        @Nullable String groupMark)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    NumberPattern pattern = new NumberPattern(format, decimalMark, groupMark, scope::refusal);
    return cells.derive(scope, Takes.NUMBER, Type.STRING, pattern::format);
  }
}
