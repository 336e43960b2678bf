package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.flow.Flow;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.dataset.RangeIndex;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.Json;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinTest {
  private static final String[] PARTS = {
    "{'sku':'A 1','kg':2}",
    "{'sku':'B','kg':3}",
    "{'sku':'B','kg':4}",
    "{'sku':'C','kg':5}",
    "{'sku':null,'kg':6}"
  };
  private static final String[] ORDERS = {
    "{'n':1,'part':'a1'}", "{'n':2,'part':'B'}", "{'n':3,'part':null}"
  };

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      type: left                             | 1 a1 null, 2 B 3, 2 B 4, 3 null null
      type: inner                            | 2 B 3, 2 B 4
      type: right                            | 2 B 3, 2 B 4, A 1 2, C 5, null 6
      type: full                             | 1 a1 null, 2 B 3, 2 B 4, 3 null null, A 1 2, C 5, null 6
      type: semi                             | 2 B
      type: anti                             | 1 a1, 3 null
      type: semi, ignore_case: true          | 2 B
      type: inner, ignore_case: true, ignore_spaces: true | 1 a1 2, 2 B 3, 2 B 4
      """)
  void joinsEachWay(String options, String expected) {
    Trial trial = join("{op: join, dataset: d, keys: {part: sku}, " + options + "}", PARTS, ORDERS);
    assertThat(
            trial.output.stream()
                .map(
                    row ->
                        ((Map<?, ?>) Json.parse(row))
                            .values().stream()
                                .map(String::valueOf)
                                .collect(Collectors.joining(" "))))
        .containsExactly(expected.split(", ", -1));
  }

  @Test
  void neverOverwritesAColumn() {
    String[] order = {"{'part':'C','kg':1}"};
    assertThat(join("{op: join, dataset: d, keys: {part: sku}}", PARTS, order).reasons())
        .containsExactly("the record already has a field \"kg\"");
    assertThat(
            join("{op: join, dataset: d, keys: {part: sku}, prefix: unit_}", PARTS, order).output)
        .containsExactly("{\"part\":\"C\",\"kg\":1,\"unit_kg\":5}");
  }

  @Test
  void refusesOnATopicWhatNeedsTheEndOfTheInput() {
    for (String step :
        List.of("{op: join, dataset: d, keys: {a: b}, type: full}", "{op: union, dataset: d}")) {
      assertThatThrownBy(
              () ->
                  Plan.compile(
                      Flow.parse(Trial.flow("- " + step)),
                      RowSchema.UNKNOWN,
                      Environment.stream(Datasets.UNSEEN)))
          .hasMessageContaining("has an end");
    }
  }

  @Test
  void findsTheRateThatHeldOnADay() {
    String[] rates = {
      "{'c':'EUR','from':'2026-01-01','to':'2026-02-01','r':1}",
      "{'c':'EUR','from':'2026-02-01','to':null,'r':2}",
      "{'c':'CHF','from':null,'to':null,'r':3}"
    };
    Trial trial =
        join(
            "{op: join, dataset: d, keys: {c: c}, range: {column: day, from: from, to: to, include_to: false}, columns: r}",
            rates,
            new String[] {
              "{'c':'EUR','day':'2026-02-01'}",
              "{'c':'EUR','day':'2025-12-31'}",
              "{'c':'EUR','day':5}"
            });
    assertThat(trial.output)
        .containsExactly(
            "{\"c\":\"EUR\",\"day\":\"2026-02-01\",\"r\":2}",
            "{\"c\":\"EUR\",\"day\":\"2025-12-31\",\"r\":null}");
    assertThat(trial.rejects).extracting(Reject::column).containsExactly("day");
  }

  @Test
  void indexesAgreeWithLookingAtEveryRow() {
    Random random = new Random(1);
    int[][] rows =
        Stream.generate(() -> random.ints(3, 0, 60).toArray()).limit(2_000).toArray(int[][]::new);
    Dataset dataset =
        Trial.dataset(
            Stream.of(rows)
                .map(row -> "{\"k\":%d,\"from\":%d,\"to\":%d}".formatted(row[0], row[1], row[2]))
                .toArray(String[]::new));
    for (long value = -1; value <= 60; value++) {
      long wanted = value;
      assertThat(dataset.index("k", false).rows(List.of(Cell.of(wanted + ".0")), rows.length))
          .isEqualTo(
              IntStream.range(0, rows.length).filter(row -> rows[row][0] == wanted).toArray());
      assertThat(RangeIndex.of(dataset, "from", "to").rows(wanted, true))
          .isEqualTo(
              IntStream.range(0, rows.length)
                  .filter(row -> rows[row][1] <= wanted && wanted <= rows[row][2])
                  .toArray());
    }
  }

  private static Trial join(String step, String[] dataset, String[] input) {
    return Trial.run(
        Trial.flow("- " + step),
        RowSchema.UNKNOWN,
        name -> Trial.dataset(json(dataset)),
        json(input));
  }

  private static String[] json(String[] singleQuoted) {
    return Stream.of(singleQuoted).map(row -> row.replace('\'', '"')).toArray(String[]::new);
  }
}
