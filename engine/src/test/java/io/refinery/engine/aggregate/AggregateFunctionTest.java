package io.refinery.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.Trial;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateFunctionTest {
  @TestFactory
  Stream<DynamicTest> everyExampleHolds() {
    return AggregateFunction.ALL.stream()
        .flatMap(function -> function.examples().stream())
        .map(example -> DynamicTest.dynamicTest(example, () -> check(example)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sum(x) over [9223372036854775807, 1] → 9223372036854775808",
        "sum(x) over [9223372036854775807, 1, -2] → 9223372036854775806",
        "sum(to_double(x)) over [1e16, 1, 1, -1e16] → 2.0",
        "sum(x) over [null] → null",
        "mean(x) over [9223372036854775807, 9223372036854775807] → 9223372036854775807",
        "mean(x) over [1, 0, 0] → 0.3333333333333333333333333333333333",
        "stddev(x) over [1000000000000.1, 1000000000000.2, 1000000000000.3] → 0.1",
        "stddev(to_double(x)) over [1e200, 2e200, 3e200] → 1.0E200",
        "stddev(x) over [4] → null",
        "stddev(x) over [0.1, 0.1, 0.1] → 0.0",
        "median(x) over [3, 10, 9.5] → 9.5",
        "median(x) over [null] → null",
        "percentile(x, 0) over [5, 1, 9] → 1",
        "percentile(x, 1) over [5, 1, 9] → 9",
        "percentile(x, 0.25) over [4, 3, 2, 1] → 1.75",
        "min(x) over [1.50, 1.5] → 1.50",
        "max(x) over [1.50, 1.5] → 1.50",
        "max_by(x, 1) over [null, 2] → null",
        "max_by(x, x) over [null] → null",
        "max_by(x, x, 3) over [null] → []",
        "max_by(x, x % 10, 3) over [11, 5, 21, 15, 31] → [5,15,11]",
        "min_by({n: x}, -x, 9) over [1, 2] → [{\"n\":2},{\"n\":1}]",
        "max([x % 10, x])[1] over [19, 25] → 19",
        "count() over [null, null] → 2",
        "count_distinct(x) over [\"\", null, \"a\", \"A\"] → 3",
        "list(x) over [null] → []",
        "median(x) + count_distinct(x) * size(list(x)) over [1, 1, 7] → 7"
      })
  void figuresAreRightAtTheEdges(String example) {
    check(example);
  }

  private static void check(String example) {
    String[] parts = example.split(" over | → ", -1);
    String[] rows =
        Stream.of(parts[1].substring(1, parts[1].length() - 1).split(", "))
            .map(value -> "{\"x\":" + value + "}")
            .toArray(String[]::new);
    Trial trial = Trial.run("- {op: aggregate, values: {v: \"" + parts[0] + "\"}}", rows);
    assertThat(trial.rejects).isEmpty();
    assertThat(trial.output).containsExactly("{\"v\":" + parts[2] + "}");
  }
}
