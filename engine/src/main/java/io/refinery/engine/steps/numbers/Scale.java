package io.refinery.engine.steps.numbers;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.aggregate.GroupScaling;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowKey;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "scale",
    plain = "Multiplies, divides or rescales numbers.",
    words = "normalize, normalise, z score, convert units, min max",
    category = Category.NUMBERS,
    help =
        "Scales numbers by a factor, a divisor and an offset, in that order; from one range to another; by a mean and a standard deviation; or by the data's own range or deviation. Decimals stay exact, and a quotient that never ends keeps 34 digits.",
    suggestedFor = {"integer", "decimal"},
    examples = {
      @Example(
          step = "{op: scale, column: celsius, factor: 1.8, offset: 32, into: fahrenheit}",
          input = "{\"celsius\":37}",
          output = "{\"celsius\":37,\"fahrenheit\":98.6}"),
      @Example(
          step = "{op: scale, column: stars, from: [1, 5], to: [0, 100]}",
          input = "{\"stars\":4}",
          output = "{\"stars\":75}"),
      @Example(
          step = "{op: scale, column: iq, mean: 100, stddev: 15}",
          input = "{\"iq\":122.5}",
          output = "{\"iq\":1.5}"),
      @Example(
          step = "{op: scale, column: v, fit: range}",
          input = {"{\"v\":10}", "{\"v\":50}", "{\"v\":20}", "{\"v\":\"many\"}"},
          output = {"{\"v\":0}", "{\"v\":1}", "{\"v\":0.25}"},
          rejects = "\"many\" is not a number"),
      @Example(
          step = "{op: scale, column: v, fit: deviation, into: z}",
          input = {"{\"v\":1}", "{\"v\":3}", "{\"v\":5}"},
          output = {"{\"v\":1,\"z\":-1.0}", "{\"v\":3,\"z\":0.0}", "{\"v\":5,\"z\":1.0}"})
    })
record Scale(
    @Inline Cells cells,
    @Shown(value = "Multiply by", way = "By arithmetic") @Param("What to multiply by.")
        @Nullable BigDecimal factor,
    @Shown(value = "Divide by", way = "By arithmetic") @Param("What to divide by.")
        @Nullable BigDecimal divisor,
    @Shown(value = "Then add", way = "By arithmetic") @Param("What to add.")
        @Nullable BigDecimal offset,
    @Shown(value = "From the range", hint = "Its two ends.", way = "From one range to another")
        @Param("The two ends of the range that numbers are in. Those outside it stay outside.")
        @Nullable List<BigDecimal> from,
    @Shown(value = "To the range", hint = "Its two ends.", use = Shown.Use.RARE)
        @Param(value = "The two ends of the range that they go to.", otherwise = "[0, 1]")
        List<BigDecimal> to,
    @Shown(value = "Mean", way = "By a mean and a deviation") @Param("The number that becomes 0.")
        @Nullable BigDecimal mean,
    @Shown(value = "Standard deviation", way = "By a mean and a deviation")
        @Param("The distance from the mean that becomes 1.")
        @Nullable BigDecimal stddev,
    @Shown(value = "Go by the data's", way = "By the data itself")
        @Param(
            "Takes from, or mean and stddev, from the data. Numbers that are all equal go to the start of the range, or to 0.")
        GroupScaling.@Nullable Fit fit,
    @Shown(value = "Within each group of", way = "By the data itself")
        @Param("With fit, the columns that make groups, each of which is scaled on its own.")
        @Nullable List<ColumnName> by)
    implements Operation {
  private record Turn(Arithmetic operation, Number by) {}

  @Override
  public Action compile(Scope scope) {
    if (fit != null) {
      return fitted(scope, fit);
    } else if (by != null) {
      throw scope.refusal("by", "by has no use without fit", "add fit: range or fit: deviation");
    }
    for (String other : List.of("factor", "divisor", "offset")) {
      scope.refuseBeside(other, "from", "to", "mean", "stddev");
    }
    scope.refuseBeside("from", "mean", "stddev");
    scope.refuseBeside("to", "mean", "stddev");
    List<Turn> turns = turns(scope);
    return cells.edit(scope, Takes.NUMBER, type -> type(turns, type), x -> scale(turns, x));
  }

  private Action fitted(Scope scope, GroupScaling.Fit chosen) {
    scope.requireEnd("fit", "give the figures yourself, as from or as mean and stddev");
    scope.refuseBeside("fit", "factor", "divisor", "offset", "from", "mean", "stddev");
    if (chosen == GroupScaling.Fit.DEVIATION) {
      scope.refuseBeside("fit", "to");
    } else if (to.size() != 2) {
      throw scope.refusal("to", "a range has two ends", "write it like [0, 100]");
    }
    return new GroupScaling(scope, cells, RowKey.by(scope, by), chosen, to.get(0), to.get(1));
  }

  private List<Turn> turns(Scope scope) {
    List<Turn> turns = new ArrayList<>();
    if (from != null) {
      if (from.size() != 2 || to.size() != 2) {
        throw scope.refusal(
            from.size() == 2 ? "to" : "from", "a range has two ends", "write it like [0, 100]");
      } else if (from.get(0).compareTo(from.get(1)) == 0) {
        throw scope.refusal("from", "the ends of this range are the same", "give a wider one");
      }
      // As decimals, so that no step on the way can overflow.
      return List.of(
          new Turn(Arithmetic.SUBTRACT, from.get(0)),
          new Turn(Arithmetic.MULTIPLY, to.get(1).subtract(to.get(0))),
          new Turn(Arithmetic.DIVIDE, from.get(1).subtract(from.get(0))),
          new Turn(Arithmetic.ADD, to.get(0)));
    } else if (divisor != null && divisor.signum() == 0) {
      throw scope.refusal("divisor", "nothing can be divided by 0", null);
    } else if (stddev != null && stddev.signum() <= 0) {
      throw scope.refusal("stddev", "a standard deviation is more than 0", null);
    }
    add(turns, Arithmetic.SUBTRACT, mean);
    add(turns, Arithmetic.MULTIPLY, factor);
    add(turns, Arithmetic.DIVIDE, divisor == null ? stddev : divisor);
    add(turns, Arithmetic.ADD, offset);
    if (turns.isEmpty()) {
      throw scope.refusal(
          "to",
          "there is nothing to scale by",
          "give factor, divisor, offset, from, mean or stddev");
    }
    return turns;
  }

  private static void add(List<Turn> turns, Arithmetic operation, @Nullable BigDecimal by) {
    if (by != null) {
      turns.add(new Turn(operation, NumberParameters.number(by)));
    }
  }

  private static Type type(List<Turn> turns, Type column) {
    Type type = column;
    for (Turn turn : turns) {
      type = turn.operation.type(type, Values.typeOf(turn.by));
    }
    return type;
  }

  private static Object scale(List<Turn> turns, Number number) {
    Object result = number;
    for (int i = 0; i < turns.size() && result instanceof Number partial; i++) {
      result = turns.get(i).operation.apply(partial, turns.get(i).by);
    }
    return result;
  }
}
