package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.Trial;
import io.refinery.engine.value.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps that undo each other, on random rows. */
class RoundTripTest {
  private static final List<String> PIECES =
      List.of("a", "B", "-", "--", " ", "é", "e\u0301", "👩‍💻", "🇳🇴", "\r\n", "\"", "हि");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "by: '-' | -",
        "by: '--', from: end | --",
        "pattern: '-' | -",
        "at: [2, 3] |",
        "at: [1, 4], from: end |"
      })
  void concatenatingUndoesSplitting(String how, String separator) {
    holds(
        """
        - {op: split, column: v, %s, into: [v, q, r]}
        - {op: concatenate, columns: [v, q, r], separator: "%s", into: v}
        - {op: drop, columns: [q, r]}
        """
            .formatted(how, Objects.toString(separator, "")),
        random -> Map.of("v", text(random)));
  }

  @Test
  void flatteningUndoesNesting() {
    holds(
        """
        - {op: nest, columns: [b, c, d], into: inner}
        - {op: nest, columns: [a, inner], into: outer}
        - {op: flatten, column: outer, prefix: false, depth: 1}
        - {op: flatten, column: inner, prefix: false, depth: 1}
        """,
        RoundTripTest::record);
  }

  @Test
  void renamingAndCopyingUndoThemselves() {
    holds(
        """
        - {op: rename, names: {a: b, b: a}}
        - {op: copy, column: c, into: x}
        - {op: move, column: x, after: c}
        - {op: drop, column: c}
        - {op: rename, columns: [a, b, x], to: [b, a, c]}
        """,
        RoundTripTest::record);
  }

  @Test
  void parsingUndoesWritingJson() {
    holds(
        "- {op: convert, column: v, to: string}\n- {op: parse_json, column: v}",
        random -> Map.of("v", record(random)));
  }

  @Test
  void convertingUndoesFormatting() {
    holds(
        """
        - {op: format_number, column: v, format: "#,##0.000", decimal_mark: ","}
        - {op: convert, column: v, to: decimal, decimal_mark: ","}
        """,
        random -> Map.of("v", BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 3)));
  }

  @Test
  void unpivotingAndExplodingLoseNoValue() {
    Random random = new Random(7);
    for (int i = 0; i < 50; i++) {
      Map<String, Object> record = record(random);
      record.put("e", text(random));
      List<String> values =
          record.values().stream()
              .map(value -> Json.write(Collections.singletonMap("value", value)))
              .toList();
      assertThat(
              Trial.run("- {op: unpivot, keep: []}\n- {op: drop, column: name}", Json.write(record))
                  .output)
          .isEqualTo(values);
      String list = Json.write(Map.of("value", new ArrayList<>(record.values())));
      assertThat(Trial.run("- {op: explode, column: value}", list).output).isEqualTo(values);
    }
  }

  private static void holds(String steps, Function<Random, Map<String, Object>> rows) {
    Random random = new Random(3);
    String[] input =
        Stream.generate(() -> Json.write(rows.apply(random))).limit(500).toArray(String[]::new);
    assertThat(Trial.run(steps, input).output).containsExactly(input);
  }

  private static Map<String, Object> record(Random random) {
    Map<String, Object> record = new LinkedHashMap<>();
    for (String name : List.of("a", "b", "c", "d", "e")) {
      switch (random.nextInt(6)) {
        case 0 -> record.put(name, null);
        case 1 -> record.put(name, text(random));
        case 2 -> record.put(name, BigDecimal.valueOf(random.nextLong(), random.nextInt(5)));
        case 3 -> record.put(name, Map.of(text(random), List.of(text(random))));
        default -> {}
      }
    }
    return record;
  }

  private static String text(Random random) {
    return random
        .ints(random.nextInt(9), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
