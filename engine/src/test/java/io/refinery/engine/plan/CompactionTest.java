package io.refinery.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Environment;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionTest {
  private static final String WINDOW =
      "{op: aggregate, by: [shop], window: {size: 1m, time: at}, values: {n: count()}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {op: trim, column: a}                             |                              | true  |
          {op: deduplicate, column: a, within: 1h}          | key: record_key()            | true  |
          {op: trim, column: a}                             | key: a                       | false |
          {op: filter, keep: a > 1}                         | key: a, filtered: delete     | true  |
          {op: join, dataset: xy, keys: {a: code}}          |                              | true  |
          {op: join, dataset: xx, keys: {a: code}}          |                              | false |
          {op: join, dataset: xx, keys: {a: code}, type: semi} |                           | true  |
          {op: explode, column: a}                          |                              | false | explode
          {op: explode, column: a}, {op: flatten, column: a} |                             | false | explode
          {op: explode, column: a}, {op: flatten, column: a} | key: a_sku                  | false |
          {op: explode, column: a, position: n}             | key: id                      | false | explode
          {op: explode, column: a, position: n}             | key: "concat(id, n)"         | false |
          {op: explode, column: a}, {op: formula, column: k, expression: upper(a)} | key: k | false |
          {op: unpivot, columns: [jan, feb]}                | key: id                      | false | unpivot
          {op: unpivot, columns: [jan, feb]}                | key: "concat(id, name)"      | false |
          WINDOW                                            |                              | false | aggregate
          WINDOW                                            | key: shop                    | false | aggregate
          WINDOW                                            | key: window_start            | false | aggregate
          WINDOW                                            | key: "concat(shop, window_end)" | false |
          """)
  void knowsWhetherRowsShareAKey(String steps, String key, boolean harmless, String sharedAt) {
    Flow flow =
        Flow.parse(
            "{name: f, source: {topic: in}, steps: [%s], targets: [{topic: out, %s}]}"
                .formatted(steps.replace("WINDOW", WINDOW), key == null ? "" : key));
    Plan plan = Plan.compile(flow, RowSchema.UNKNOWN, Environment.stream(CompactionTest::letters));

    assertThat(plan.compactionOf(0)).isEqualTo(new Compaction(harmless, sharedAt));
  }

  /** A dataset with a row for each letter of its name. */
  private static Dataset letters(String name) {
    Shape shape = Shape.of(List.of("code"));
    return new Dataset(
        RowSchema.UNKNOWN,
        action ->
            Stream.of(name.split(""))
                .forEach(
                    code -> action.accept(Row.of(shape, List.of(code), new Origin.Numbered(1)))));
  }
}
