package io.refinery.engine.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.RandomValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeaningsTest {
  @TestFactory
  Stream<DynamicTest> everyExampleHolds() {
    return Meanings.declarations().stream()
        .map(
            means ->
                DynamicTest.dynamicTest(
                    means.name(),
                    () -> {
                      Rule rule = Meanings.BUILT_IN.find(means.name()).rule();
                      assertThat(means.valid())
                          .isNotEmpty()
                          .allMatch(text -> rule.accepts(Cell.of(text)));
                      assertThat(means.invalid()).noneMatch(text -> rule.accepts(Cell.of(text)));
                    }));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      n       | integer          | 1;2;3;four
      n       | decimal          | 1;2;3;4.5
      n       | decimal_comma    | 1 245,21;3;0,5
      n       | grouped_number   | 12,426;776;1,020
      zip     | text             | 02134;10115;90210;60601
      remark  | text             | NA;NA;NA;NA;NA;NA;too cold;late again
      remark  | text             | no;no;no;no;no;no;too cold;late again;fine
      build   | text             | 4.28.2011;3.15.1200;9.1.4100
      flag    | integer          | 0;1;1
      flag    | boolean          | yes;NO;no
      sex     | text             | M;F;F;F
      code    | country          | NO;DE;fr;NA
      magType | text             | ml;md;ml;ml;mb
      country | country          | de;fr;ml
      code    | us_state         | CA;TX;DE;NY
      state   | us_state         | CA;DE;IN
      code    | currency         | EUR;USD;CHF
      x       | decimal          | 52.5;13.4
      pickLat | latitude         | 52.5;13.4;952.1
      lat     | text             | north;south
      tel     | phone            | 030 123456;040/987654
      x       | phone            | +49 30 123456;+33 1 23 45 67 89
      day     | date             | 2026-01-31;2026-02-01
      day     | unparsed_date    | 2026-01-31;01/02/2026
      q       | query_string     | a=1&b=2;a=3;oops
      token   | text             | YWJjZA==;ZWZnaA==
      invoice | text             | INV/2026;INV/2027
      name    | text             | Lansdowne Municipal Airport Field;Acme Ltd
      note    | natural_language | it came late and was broken;we would order this again
      """)
  void detects(String name, String meaning, String values) {
    assertThat(
            sample(new Column(name, Type.STRING), values.split(";", -1))
                .meaning(Meanings.BUILT_IN)
                .name())
        .isEqualTo(meaning);
  }

  @Test
  void aForcedMeaningBeatsTheDetectedOne() {
    ColumnSample sample =
        sample(new Column("n", Type.STRING).describedAs("email", null), "1", "2", "a@example.org");
    Meaning meaning = sample.meaning(Meanings.BUILT_IN);
    assertThat(meaning.name()).isEqualTo("email");
    assertThat(sample.invalid(meaning)).isEqualTo(2);
  }

  @Test
  void meaningsAndDescriptionsFollowTheirColumnToTheOutput() {
    String flow =
        """
        name: a
        source: {topic: t, columns: {mail: {meaning: Email, description: Who to tell}}}
        steps:
          - {op: rename, column: mail, to: contact}
          - {op: trim, column: contact}
          - {op: remove_invalid, column: contact}
        """;
    Trial trial =
        Trial.run(
            flow,
            RowSchema.UNKNOWN,
            Datasets.UNSEEN,
            "{\"mail\":\"a@example.org \"}",
            "{\"mail\":\"a\"}");
    assertThat(trial.output).containsExactly("{\"contact\":\"a@example.org\"}");
    assertThat(trial.plan.rowSchema().columns())
        .containsExactly(new Column("contact", Type.ANY).describedAs("email", "Who to tell"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"values: [a-1]", "mapping: {a-1: first}", "pattern: 'a-[0-1]'", "dataset: parts"})
  void usersDefineTheirOwn(String definition) {
    String flow =
        "{name: a, source: {topic: t}, meanings: {sku: {%s, ignore_case: true}}, steps: {op: remove_invalid, column: k, meaning: sku}}";
    Trial trial =
        Trial.run(
            flow.formatted(definition),
            RowSchema.UNKNOWN,
            name -> Trial.dataset("{\"sku\":\"a-1\"}"),
            "{\"k\":\"A-1\"}",
            "{\"k\":\"a-12\"}");
    assertThat(trial.output).containsExactly("{\"k\":\"A-1\"}");
  }

  @Test
  void refusesAMisspeltMeaning() {
    assertThat(
            Trial.refusal(
                "- {op: remove_invalid, column: a, meaning: emial}", new Column("a", Type.STRING)))
        .contains("did you mean \"email\"?");
  }

  @Test
  void everyRuleAnswersLongAndOddText() {
    RandomValues values = new RandomValues(1);
    List<String> texts = new ArrayList<>(Stream.generate(values::text).limit(300).toList());
    for (String unit : List.of("a", "1", "a.", "1,", "a=&", "[", "+1 ", "a/1")) {
      texts.add(unit.repeat(20_000));
      texts.add("https://" + unit.repeat(20_000) + " ");
    }
    for (Meaning meaning : Meanings.BUILT_IN.all()) {
      assertThat(texts)
          .allSatisfy(
              text ->
                  assertThat(meaning.validity(Cell.of(text)))
                      .isNotEqualTo(Meaning.Validity.MISSING));
    }
  }

  private static ColumnSample sample(Column column, String... values) {
    return ColumnSample.of(
        column,
        Trial.rows(
            Stream.of(values)
                .map(value -> Json.write(Map.of(column.name(), value)))
                .toArray(String[]::new)));
  }
}
