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
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Order;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "bin",
    plain = "Sorts numbers into ranges, such as age groups.",
    words = "bucket, ranges, bands, categories, histogram, discretize",
    category = Category.NUMBERS,
    help =
        "Sorts numbers into ranges. Edges give a label to each range, those below the first and"
            + " above the last included. A width gives the number at which the range starts.",
    suggestedFor = {"integer", "decimal"},
    examples = {
      @Example(
          step = "{op: bin, column: age, edges: [18, 65]}",
          input = {"{\"age\":17}", "{\"age\":18}", "{\"age\":65}"},
          output = {"{\"age\":\"< 18\"}", "{\"age\":\"[18, 65)\"}", "{\"age\":\">= 65\"}"}),
      @Example(
          step =
              "{op: bin, column: kg, edges: [2], labels: [letter, parcel], includes: end, into: kind}",
          input = "{\"kg\":2.0}",
          output = "{\"kg\":2.0,\"kind\":\"letter\"}"),
      @Example(
          step = "{op: bin, column: depth, width: 0.1}",
          input = {"{\"depth\":0.3}", "{\"depth\":-0.01}"},
          output = {"{\"depth\":0.3}", "{\"depth\":-0.1}"})
    })
record Bin(
    @Inline Cells cells,
    @Shown(value = "Ranges meet at", way = "At numbers that I give")
        @Param(
            value = "Where one range ends and the next starts, in rising order.",
            otherwise = "[]")
        List<BigDecimal> edges,
    @Shown(
            value = "Names of the ranges",
            hint = "One more than there are numbers above.",
            way = "At numbers that I give")
        @Param("The ranges' names: one more than there are edges.")
        @Nullable List<String> labels,
    @Shown(value = "Width of each range", way = "All of one width")
        @Param("The width of ranges that are all alike.")
        @Nullable BigDecimal width,
    @Shown(value = "One starts at", way = "All of one width")
        @Param(value = "With width, a number at which a range starts.", otherwise = "0")
        BigDecimal origin,
    @Shown(value = "A range includes its", use = Shown.Use.RARE)
        @Param(value = "Which of its two edges a range includes.", otherwise = "start")
        Edge includes)
    implements Operation {
  enum Edge {
    START,
    END
  }

  @Override
  public RowAction compile(Scope scope) {
    scope.requireOneOf("edges", "width");
    scope.refuseBeside("edges", "origin");
    scope.refuseBeside("width", "labels");
    if (width != null) {
      BigDecimal size = width;
      if (size.signum() <= 0) {
        throw scope.refusal("width", "a width is more than 0", null);
      }
      Type type = NumberParameters.widen(NumberParameters.widen(Type.INTEGER, size), origin);
      return cells.derive(scope, Takes.NUMBER, type, number -> start(number, size, type));
    } else if (edges.isEmpty()
        || IntStream.range(1, edges.size())
            .anyMatch(i -> edges.get(i - 1).compareTo(edges.get(i)) >= 0)) {
      throw scope.refusal("edges", "edges are one or more numbers in rising order", null);
    } else if (labels != null && labels.size() != edges.size() + 1) {
      throw scope.refusal(
          "labels",
          "these edges make " + (edges.size() + 1) + " ranges",
          "give a label for each, those below the first edge and above the last too");
    }
    List<String> names = labels == null ? rangeNames() : labels;
    return cells.derive(scope, Takes.NUMBER, Type.STRING, number -> label(number, names));
  }

  private Object start(Number number, BigDecimal size, Type type) {
    if (!Numbers.isFinite(number)) {
      return Failure.of(number, "lies in no range");
    }
    BigDecimal distance = Numbers.exact(number).subtract(origin);
    BigDecimal steps =
        includes == Edge.START
            ? distance.divide(size, 0, RoundingMode.FLOOR)
            : distance.divide(size, 0, RoundingMode.CEILING).subtract(BigDecimal.ONE);
    Object start = Numbers.bounded(steps.multiply(size).add(origin));
    return start instanceof Failure
        ? start
        : Objects.requireNonNull(Conversion.to(type).apply(start));
  }

  private Object label(Number number, List<String> names) {
    if (number instanceof Double real && real.isNaN()) {
      return Failure.of(number, "lies in no range");
    }
    int found = Collections.<Number>binarySearch(edges, number, Order::compare);
    return names.get(found < 0 ? -found - 1 : includes == Edge.START ? found + 1 : found);
  }

  private List<String> rangeNames() {
    boolean start = includes == Edge.START;
    List<String> at = edges.stream().map(BigDecimal::toPlainString).toList();
    List<String> names = new ArrayList<>(List.of((start ? "< " : "<= ") + at.get(0)));
    for (int i = 1; i < at.size(); i++) {
      names.add((start ? "[" : "(") + at.get(i - 1) + ", " + at.get(i) + (start ? ")" : "]"));
    }
    names.add((start ? ">= " : "> ") + at.get(at.size() - 1));
    return names;
  }
}
