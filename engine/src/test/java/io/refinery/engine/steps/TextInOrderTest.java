package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers, times and addresses that are text, with and without a look at their column first. */
class TextInOrderTest {
  private static final String SORT = "- {op: sort, by: v}";
  private static final String MAX = "- {op: aggregate, values: {v: max(v)}}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9|10|three",
        "00501|02134|9000|10115",
        "($5.00)|$9.50|$1,200.00",
        "9,5|12,25|1.200,5",
        "9%|10%",
        "9:05|11:00 AM|1:30 p.m.",
        "2026-12-15T00:30:00+01:00|2026-12-15T00:00:00Z|2026-12-15T00:00:00.5Z",
        "9.0.0.1|10.0.0.9|10.0.0.200|2001:db8::9|2001:db8::10"
      })
  void sortsByWhatTheTextSpells(String inOrder) {
    String[] rising = records(inOrder);
    String[] falling = rising.clone();
    Collections.reverse(Arrays.asList(falling));

    assertThat(run(SORT, surveyed(inOrder), falling).output).containsExactly(rising);
    assertThat(Trial.run(SORT, falling).output).containsExactly(rising);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,245.5|3.5", "1.245,5|3,5", "1245,5|3", "$1,245.5|$3", "1 245,5 €|3 €"})
  void theStepThatARefusalAdvisesReadsTheNumbers(String values) {
    for (String step :
        List.of("- {op: formula, column: v, expression: v * 1}", "- {op: round, column: v}")) {
      String fix =
          catchThrowableOfType(Refusal.class, () -> run(step, surveyed(values), records(values)))
              .problems()
              .get(0)
              .fix();
      String advised = "- " + fix.substring(fix.indexOf('{'), fix.indexOf('}') + 1);

      assertThat(run(advised, surveyed(values), records(values)).output)
          .hasSize(2)
          .startsWith("{\"v\":1245.5}");
    }
  }

  @Test
  void aColumnOfCodesGoesByItsLetters() {
    String codes = "04G|369|9A1|JFK";

    assertThat(run(SORT, surveyed(codes), records("JFK|9A1|369|04G")).output)
        .containsExactly(records(codes));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"6,718|776|26,822", "01/02/2026|03/01/2025", "1/5/2026 1:14 PM|2/5/2025 9:00 AM"})
  void refusesAnOrderThatRestsOnAGuess(String values) {
    for (RowSchema rowSchema : List.of(surveyed(values), RowSchema.UNKNOWN)) {
      assertThatThrownBy(() -> run(SORT, rowSchema, records(values)))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("has no order");
    }
    assertThat(Trial.run(MAX, records(values)).reasons()).first().asString().contains("convert");
  }

  @Test
  void aDateInQuotesIsNotComparedByItsLetters() {
    assertThat(
            Trial.run("- {op: filter, keep: \"v < '15/03/2025'\"}", records("01/02/2026"))
                .reasons())
        .singleElement()
        .asString()
        .contains("convert it with a format");
  }

  @Test
  void textByTheUsersWordIsNotRefused() {
    String steps = "- {op: convert, column: v, to: string}\n" + SORT;

    assertThat(run(steps, surveyed("776|6,718"), records("776|6,718")).output)
        .containsExactly(records("6,718|776"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"100|t.b.d.|9", "$100|$9", "7.624|570|1.100"})
  void refusesTheGreatestOfAColumnThatIsNotPlainNumbers(String values) {
    assertThatThrownBy(() -> run(MAX, surveyed(values), records(values)))
        .isInstanceOf(Refusal.class);
  }

  @Test
  void theGreatestOfJsonTextIsFoundBySizeOrByTheClock() {
    assertThat(Trial.run(MAX, records("9|100|N/A|50")).output).containsExactly(records("100"));
    assertThat(Trial.run(MAX, records("2026-12-15T00:30:00+01:00|2026-12-15T00:00:00Z")).output)
        .containsExactly(records("2026-12-15T00:00:00Z"));
  }

  @Test
  void rangesHoldAddressesAndNumbersThatAreText() {
    String join = "- {op: join, dataset: d, range: {column: v, from: a, to: b}, columns: [in]}";
    for (List<String> each :
        List.of(List.of("10.0.0.0", "10.0.0.9", "10.0.0.127"), List.of("5", "9", "127"))) {
      String range = Json.write(Map.of("a", each.get(0), "b", each.get(2), "in", true));
      Trial trial =
          Trial.run(
              Trial.flow(join),
              RowSchema.UNKNOWN,
              name -> Trial.dataset(range),
              records(each.get(1)));

      assertThat(trial.output).singleElement().asString().contains("\"in\":true");
    }
    String between = "- {op: filter, keep: \"v between '10.0.0.0' and '10.0.0.127'\"}";
    assertThat(Trial.run(between, records("10.0.0.9|10.0.0.200")).output)
        .containsExactly(records("10.0.0.9"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: deduplicate}",
        "{op: aggregate, by: [v], values: {n: count()}}",
        "{op: aggregate, values: {n: count_distinct(v)}}",
        "{op: join, dataset: d, keys: {v: v}}",
        "{op: validate, column: v, dataset: d}",
        "{op: dplyr, code: \"group_by(v) %>% summarise(n = n())\"}"
      })
  void numbersThatMayBeCodesAreNoKeyUntilTheirTypeIsGiven(String step) {
    RowSchema versions = surveyed("3.1|3.9|3.10");

    assertThatThrownBy(() -> run("- " + step, versions))
        .hasMessageContaining("holds both 3.1 and 3.10");
    assertThat(run("- {op: convert, column: v, to: decimal}\n- " + step, versions).rejects)
        .isEmpty();
  }

  @Test
  void composedAndDecomposedLettersAreOneKey() {
    String[] names = records("Zo\u00EB|Zoe\u0308");
    Trial checked =
        Trial.run(
            Trial.flow("- {op: validate, column: v, dataset: d}"),
            RowSchema.UNKNOWN,
            name -> Trial.dataset(names[1]),
            names);

    assertThat(Trial.run("- {op: deduplicate}", names).output).containsExactly(names[0]);
    assertThat(checked.output).containsExactly(names);
  }

  private static Trial run(String steps, RowSchema rowSchema, String... records) {
    return Trial.run(Trial.flow(steps), rowSchema, Datasets.UNSEEN, records);
  }

  private static RowSchema surveyed(String values) {
    TypeInference inference = new TypeInference(ReadOptions.DEFAULTS, TypeInference.Input.TEXT);
    Stream.of(values.split("\\|", -1)).forEach(inference.column("v")::add);
    return inference.result().rowSchema(RowSchema.Extent.NAMED);
  }

  private static String[] records(String values) {
    return Stream.of(values.split("\\|", -1))
        .map(value -> Json.write(Map.of("v", value)))
        .toArray(String[]::new);
  }
}
