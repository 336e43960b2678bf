package io.refinery.engine.steps.numbers;

import io.refinery.contracts.Limits;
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
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Numbers;
import java.math.RoundingMode;

@Step(
    op = "round",
    plain = "Rounds numbers.",
    words = "decimals, decimal places, floor, ceiling",
    category = Category.NUMBERS,
    help = "Rounds numbers, which keep their type. It never adds zeros; format_number does that.",
    suggestedFor = "decimal",
    examples = {
      @Example(
          step = "{op: round, column: price, digits: 2}",
          input = {"{\"price\":2.675}", "{\"price\":-0.125}", "{\"price\":3.5}"},
          output = {"{\"price\":2.68}", "{\"price\":-0.13}", "{\"price\":3.5}"}),
      @Example(
          step = "{op: round, column: salary, digits: -3, mode: floor}",
          input = "{\"salary\":52900}",
          output = "{\"salary\":52000}")
    })
record Round(
    @Inline Cells cells,
    @Shown(value = "Decimal places", hint = "-2 rounds to hundreds.")
        @Param(value = "The digits to keep after the point; -2 gives hundreds.", otherwise = "0")
        int digits,
    @Shown(
            value = "Round",
            choices = {
              "nearest=To the nearest",
              "half_even=To the nearest, halves to even",
              "floor=Down",
              "ceiling=Up",
              "towards_zero=Towards zero",
              "away_from_zero=Away from zero"
            })
        @Param(
            value = "Which way to go. To the nearest, halves go away from zero.",
            otherwise = "nearest")
        Mode mode)
    implements Operation {
  enum Mode {
    NEAREST,
    HALF_EVEN,
    FLOOR,
    CEILING,
    TOWARDS_ZERO,
    AWAY_FROM_ZERO
  }

  @Override
  public RowAction compile(Scope scope) {
    if (digits < -Limits.NUMBER_LENGTH) {
      throw scope.refusal("digits", "no number has so many digits", null);
    }
    RoundingMode rounding =
        switch (mode) {
          case NEAREST -> RoundingMode.HALF_UP;
          case HALF_EVEN -> RoundingMode.HALF_EVEN;
          case FLOOR -> RoundingMode.FLOOR;
          case CEILING -> RoundingMode.CEILING;
          case TOWARDS_ZERO -> RoundingMode.DOWN;
          case AWAY_FROM_ZERO -> RoundingMode.UP;
        };
    return cells.edit(
        scope, Takes.NUMBER, type -> type, number -> Numbers.round(number, digits, rounding));
  }
}
