package io.refinery.engine.steps.numbers;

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
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Order;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

@Step(
    op = "clip",
    plain = "Keeps numbers within a least and a greatest value.",
    words = "outliers, cap, clamp, limit values, winsorize",
    category = Category.NUMBERS,
    help = "Keeps numbers within bounds. The bounds themselves are within.",
    suggestedFor = {"integer", "decimal"},
    examples = {
      @Example(
          step = "{op: clip, column: score, min: 0, max: 100}",
          input = {"{\"score\":-3}", "{\"score\":99.50}", "{\"score\":120}"},
          output = {"{\"score\":0}", "{\"score\":99.50}", "{\"score\":100}"}),
      @Example(
          step = "{op: clip, column: age, max: 120, outside: clear}",
          input = "{\"age\":999}",
          output = "{\"age\":null}")
    })
record Clip(
    @Inline Cells cells,
    @Shown("Least") @Param("The least number allowed.") @Nullable BigDecimal min,
    @Shown("Greatest") @Param("The greatest number allowed.") @Nullable BigDecimal max,
    @Shown(
            value = "A number outside",
            choices = {"clip=Becomes the limit", "clear=Becomes missing"})
        @Param(value = "Whether a number outside becomes the bound or null.", otherwise = "clip")
        Outside outside)
    implements Operation {
  enum Outside {
    CLIP,
    CLEAR
  }

  @Override
  public RowAction compile(Scope scope) {
    if (min == null && max == null) {
      throw scope.refusal("min", "there is no bound", "give min, max or both");
    } else if (min != null && max != null && min.compareTo(max) > 0) {
      throw scope.refusal("max", "max is less than min", "swap them");
    }
    return cells.edit(scope, Takes.NUMBER, this::type, this::clip);
  }

  private Type type(Type column) {
    Type type = column;
    if (outside == Outside.CLIP) {
      type = min == null ? type : NumberParameters.widen(type, min);
      type = max == null ? type : NumberParameters.widen(type, max);
    }
    return type;
  }

  private @Nullable Object clip(Number number) {
    if (number instanceof Double real && real.isNaN()) {
      return Failure.of(number, "is not a number");
    } else if (min != null && Order.compare(number, min) < 0) {
      return instead(number, min);
    }
    return max != null && Order.compare(number, max) > 0 ? instead(number, max) : number;
  }

  private @Nullable Object instead(Number number, BigDecimal bound) {
    if (outside == Outside.CLEAR) {
      return null;
    } else if (number instanceof Double) {
      return bound.doubleValue();
    }
    return number instanceof Long ? NumberParameters.number(bound) : bound;
  }
}
