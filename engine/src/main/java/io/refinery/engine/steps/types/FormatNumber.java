package io.refinery.engine.steps.types;

import com.ibm.icu.number.LocalizedNumberFormatter;
import com.ibm.icu.number.NumberFormatter;
import com.ibm.icu.text.DecimalFormat;
import com.ibm.icu.text.DecimalFormatSymbols;
import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@Step(
    op = "format_number",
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
    @Param("A pattern such as \"#,##0.00\".") String format,
    @Param(value = "What is written for the format's \".\".", otherwise = "'.'") String decimalMark,
    @Param("What is written for its \",\". The default is \",\", or \".\" beside a decimal comma.")
        @Nullable String groupMark)
    implements Operation {
  private static final int MOST_LENGTH = 200;
  private static final String FIX =
      "write it in quotes like \"#,##0.00\", and set decimal_mark for a decimal comma";

  @Override
  public RowAction compile(Scope scope) {
    LocalizedNumberFormatter formatter = formatter(scope);
    return cells.derive(
        scope, Takes.NUMBER, Type.STRING, number -> formatter.format(number).toString());
  }

  private LocalizedNumberFormatter formatter(Scope scope) {
    String unquoted = format.replaceAll("'[^']*'", "");
    if (format.length() > MOST_LENGTH) {
      throw scope.refusal("format", "a format has at most " + MOST_LENGTH + " characters", null);
    } else if (!unquoted.matches(".*[0#@].*")) {
      throw scope.refusal("format", "this format has no place for a digit", FIX);
    } else if (unquoted.matches(".*[0#],[0#]{1,2}(?![0#,]).*")) {
      throw scope.refusal("format", "in a format, \",\" parts groups of digits", FIX);
    } else if (unquoted.contains("¤")) {
      throw scope.refusal("format", "¤ names no currency", "write the currency's own sign");
    }
    String groups = groupMark != null ? groupMark : decimalMark.equals(",") ? "." : ",";
    if (decimalMark.isEmpty() || decimalMark.equals(groups)) {
      throw scope.refusal(
          "decimal_mark", "the decimal mark must differ from the group mark, and be there", null);
    }
    DecimalFormatSymbols symbols = new DecimalFormatSymbols(Locale.ROOT);
    symbols.setDecimalSeparatorString(decimalMark);
    symbols.setGroupingSeparatorString(groups);
    try {
      DecimalFormat pattern = new DecimalFormat(format, symbols);
      pattern.setRoundingMode(com.ibm.icu.math.BigDecimal.ROUND_HALF_UP);
      // What rounds to zero gets no minus.
      return pattern.toNumberFormatter().sign(NumberFormatter.SignDisplay.NEGATIVE);
    } catch (IllegalArgumentException e) {
      throw scope.refusal("format", "this is not a format for numbers", FIX);
    }
  }
}
