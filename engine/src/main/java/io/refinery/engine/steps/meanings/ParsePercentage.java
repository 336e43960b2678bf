package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.meanings.Percentage;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.DecimalMark;
import io.refinery.engine.value.Failure;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

@Step(
    op = "parse_percentage",
    plain = "Turns 12% into 0.12.",
    words = "percent, percent sign",
    category = Category.MEANINGS,
    help =
        "Turns a percentage into its exact fraction. A value without the sign is an error, as it could be either.",
    suggestedFor = "percentage",
    examples =
        @Example(
            step = "{op: parse_percentage, column: rate}",
            input = {"{\"rate\":\"12,5 %\"}", "{\"rate\":\"12\"}"},
            output = "{\"rate\":0.125}",
            rejects = "\"12\" is not a percentage"))
record ParsePercentage(
    @Inline Cells cells,
    @Shown(value = "Sign before the fraction", use = Shown.Use.RARE)
        @Param(
            "The sign before the fraction. Without it, a number that can be read both ways is an error.")
        @Nullable DecimalMark decimalMark)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    return cells.derive(scope, Takes.TEXT, Type.DECIMAL, this::fraction);
  }

  private Object fraction(String text) {
    String number = Percentage.number(text);
    Object hundredths =
        number == null
            ? Failure.of(text, "is not a percentage")
            : DecimalMark.parse(number, decimalMark);
    return hundredths instanceof BigDecimal exact ? exact.movePointLeft(2) : hundredths;
  }
}
