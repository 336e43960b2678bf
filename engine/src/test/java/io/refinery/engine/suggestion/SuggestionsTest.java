package io.refinery.engine.suggestion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionsTest {
  private static final String NAME = "it's a, b";

  @Test
  void aQueryStringWithBadValuesSuggestsSplittingItAndRemovingThem() {
    assertThat(Suggestions.forColumn(sample("a=1&b=2", "a=2", "b=3", "oops"), Meanings.BUILT_IN))
        .extracting(suggestion -> suggestion.step().get("op"))
        .startsWith("split_query_string", "remove_invalid");
  }

  @Test
  void aLargeCountHasItsThousandsMarked() {
    String[] padded = Stream.generate(() -> " a").limit(1200).toArray(String[]::new);
    assertThat(Suggestions.forColumn(sample(padded), Meanings.BUILT_IN))
        .extracting(Suggestion::title)
        .contains("Trim white space from 1,200 values");
  }

  @Test
  void offersBothReadingsOfADayAndMonthThatCouldSwap() {
    assertThat(formats("01/02/2026", "03/04/2026")).containsExactly("dd/MM/yyyy", "MM/dd/yyyy");
    assertThat(formats("01/02/2026", "13/04/2026", "2026-05-06"))
        .containsExactly(List.of("dd/MM/yyyy", "iso"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      12,426|776|1,020 => [12426,776,1020]
      1,250|0,5 => [1.250,0.5]
      1.234.567|1.100 => [1234567,1100]
      (4.50)|1,200.00 => [-4.50,1200.00]
      12.0 oz|16.0 OZ.|8 ounces => [12.0,16.0,8]
      0.05|0.06|0.07|0.09% => [0.05,0.06,0.07,0.09]
      0.05|0.06|0.07|9% => [0.05,0.06,0.07,0.09]
      0.09%|1.5% => [0.0009,0.015]
      """)
  void theFirstSuggestionForNumbersKeepsWhatTheyMean(String texts, String numbers) {
    String[] values = texts.split("\\|", -1);
    Suggestion first = Suggestions.forColumn(sample(values), Meanings.BUILT_IN).get(0);

    assertThat(
            Trial.run("- " + StepText.of(first.step()), records(values)).output.stream()
                .map(row -> row.substring(row.lastIndexOf(':') + 1, row.length() - 1))
                .collect(Collectors.joining(",", "[", "]")))
        .isEqualTo(numbers);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "02134|10115|90210|60601",
        "3.1|3.9|3.10",
        "2 kg|500 g",
        "5k|12k",
        "12 High St|4 High St",
        "NA|NA|NA|NA|too cold"
      })
  void advisesNothingThatWouldChangeOrRemoveCodesAndWords(String texts) {
    assertThat(Suggestions.forColumn(sample(texts.split("\\|", -1)), Meanings.BUILT_IN))
        .extracting(suggestion -> suggestion.step().get("op"))
        .doesNotContain("convert", "parse_number", "remove_invalid");
  }

  @Test
  void anInvalidCellSuggestsMendingItFirst() {
    List<Suggestion> suggestions =
        Suggestions.forCell(sample("DE", "FR", "Germny"), Cell.of("Germny"), Meanings.BUILT_IN);
    assertThat(suggestions.get(0).step()).containsEntry("op", "standardize");
    assertThat(suggestions.get(0).needs()).containsExactly("values");
  }

  @Test
  void oneLateDateSettlesWhichPartIsTheDay() {
    Stream<String> either = IntStream.range(1700, 2000).mapToObj(year -> "01/02/" + year);
    assertThat(formats(Stream.concat(either, Stream.of("25/02/2000")).toArray(String[]::new)))
        .singleElement()
        .asString()
        .startsWith("d");
  }

  @Test
  void keepingACellsValueKeepsJustItsRows() {
    ColumnSample sample = sample("O'Neil", "Orr");
    Suggestion keep = Suggestions.forCell(sample, Cell.of("O'Neil"), Meanings.BUILT_IN).get(0);
    assertThat(Trial.run("- " + StepText.of(keep.step()), records("O'Neil", "Orr")).output)
        .containsExactly(records("O'Neil"));
  }

  @Test
  void everySuggestionThatNeedsNothingIsAStepThatRuns() {
    int tried = 0;
    for (Means means : Meanings.declarations()) {
      String[] values =
          Stream.of(means.valid(), means.valid(), means.invalid(), new String[] {null, " a  b "})
              .flatMap(Stream::of)
              .toArray(String[]::new);
      ColumnSample sample =
          ColumnSample.of(
              new Column(NAME, Type.ANY).describedAs(means.name(), null),
              Trial.rows(records(values)));
      List<Suggestion> all = new ArrayList<>(Suggestions.forColumn(sample, Meanings.BUILT_IN));
      sample
          .counts()
          .keySet()
          .forEach(cell -> all.addAll(Suggestions.forCell(sample, cell, Meanings.BUILT_IN)));
      for (Suggestion suggestion : all.stream().filter(each -> each.needs().isEmpty()).toList()) {
        String step = StepText.of(suggestion.step());
        assertThatCode(
                () ->
                    assertThat(Trial.run("- " + step, records(values)).reasons())
                        .noneMatch(reason -> reason.contains("broke")))
            .as(step)
            .doesNotThrowAnyException();
        tried++;
      }
    }
    assertThat(tried).isGreaterThan(300);
  }

  @Test
  void stepsAreSuggestedOnlyForMeaningsThatExist() {
    assertThat(
            Catalogue.entries().stream().flatMap(entry -> Stream.of(entry.step().suggestedFor())))
        .isSubsetOf(Meanings.BUILT_IN.names());
  }

  private static List<Object> formats(String... values) {
    return Suggestions.forColumn(sample(values), Meanings.BUILT_IN).stream()
        .map(suggestion -> suggestion.step().get("format"))
        .filter(Objects::nonNull)
        .toList();
  }

  private static ColumnSample sample(String... values) {
    return ColumnSample.of(new Column(NAME, Type.STRING), Trial.rows(records(values)));
  }

  private static String[] records(String... values) {
    return Stream.of(values)
        .map(value -> Json.write(Collections.singletonMap(NAME, value)))
        .toArray(String[]::new);
  }
}
