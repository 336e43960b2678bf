package io.refinery.engine.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.Trial;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TidyTest {
  private static final List<String> TOWNS = List.of("Boston", "Chicago", "Santa Fe", "Denver");
  private static final List<String> STATES = List.of("MA", "IL", "NM", "CO");

  /** The usual values fill 60 rows in turn, and the odd ones follow. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      12 oz|16 oz => 12.0 OZ.|8 ounces => [12.0,8]
      0.05|0.06|0.07 => 0.072%|0.06100000000000001% => [0.072,0.061]
      0.05|0.06|0.07 => 9% => [0.09]
      5.25|980.00 => $1,200.00|(4.50)|12,5 => [1200.00,-4.50,12.5]
      5|6 => 7 kg|lots => ["7","lots"]
      31|42|25|60|19 => ?|unknown|-999 => [null,null,null]
      red|blue => N/A|none => [null,"none"]
      2026-01-31|2026-02-01 => 25/12/2025|03/04/2025|Jan 5, 2026|20260107 => ["2025-12-25","2025-04-03","2026-01-05","2026-01-07"]
      2026-01-31|2026-02-01 => 25/12/2025|12/25/2025|03/04/2025 => ["2025-12-25","2025-12-25","03/04/2025"]
      1/31/2026|2/1/2026 => 2026-03-04|soon => ["3/4/2026","soon"]
      01/02/2026|03/04/2026 => 2026-05-06 => ["2026-05-06"]
      shipped|pending => shiped|pendnig|PENDING|unshipped => ["shipped","pending","pending","unshipped"]
      grass|water => glass|watter => ["glass","water"]
      Zoë|Łukasz => ZoÃ«|Å\u0081ukasz|Ã‰lise => ["Zoë","Łukasz","Élise"]
      """)
  void mendsTheOddValuesOfAColumn(String usual, String odd, String mended) {
    List<Map<String, Object>> rows = column(usual, odd);

    List<Object> values = tidied(rows).stream().skip(60).<Object>map(row -> row.get("v")).toList();

    assertThat(Json.write(values)).isEqualTo(mended);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      02134|60601 => 02135
      3.1|3.9 => 3.10
      2 kg|3 kg => 500 g
      5000|6000 => 7k
      Austria|Iran => Australia|Iraq
      Type A|Type B => Type C
      Room 101|Room 202 => Room 102
      DE|FR => NA
      +|- => +
      “CAFÉ”|São Paulo => Fuß«
      2026-01-31T10:00:00Z|2026-02-01T10:00:00Z => 2026-02-01T10:00:00+01:00
      """)
  void offersNothingForValuesThatOnlyLookOdd(String usual, String odd) {
    assertThat(repairs(column(usual, odd))).isEmpty();
  }

  @Test
  void aUnitThatIsAlwaysWrittenAlikeIsLeftToTheUser() {
    assertThat(repairs(column("97%|100%", "5%")))
        .singleElement()
        .extracting(Repair::sure)
        .isEqualTo(false);
  }

  @Test
  void mendsWhatAnotherColumnDecidesAndWhatStandsInTheWrongOne() {
    List<Map<String, Object>> dirty = places(TidyTest::place);
    dirty.get(1).put("town", "Denver");
    dirty.get(2).put("town", null);
    dirty.get(3).put("town", "Dxnvxr");
    for (int row : List.of(10, 11, 12, 13)) {
      dirty
          .get(row)
          .put("town", dirty.get(row).get("town") + " " + dirty.get(row).put("state", null));
    }
    for (int row : List.of(20, 21)) {
      dirty.get(row).put("town", dirty.get(row).put("mail", dirty.get(row).get("town")));
    }

    assertThat(tidied(dirty)).isEqualTo(places(TidyTest::place));
  }

  @Test
  void blamesTheCellThatDisagreesWithTheRestOfItsRow() {
    List<Map<String, Object>> dirty = places(TidyTest::place);
    dirty.get(0).put("zip", dirty.get(1).get("zip"));

    assertThat(tidied(dirty).get(0)).containsEntry("town", "Boston").containsEntry("state", "MA");
  }

  @Test
  void leavesAnExceptionThatRecurs() {
    List<Map<String, Object>> rows =
        places(
            number -> {
              Map<String, Object> row = place(number);
              if (number % 24 == 0) {
                row.putAll(Map.of("zip", "31626", "state", "GA"));
              }
              return row;
            });

    assertThat(repairs(rows)).isEmpty();
  }

  @Test
  void leavesAValueThatIsAnExceptionEverywhere() {
    List<Map<String, Object>> rows = places(TidyTest::place);
    IntStream.of(0, 9, 18, 27, 36).forEach(row -> rows.get(row).put("town", "Remote"));

    assertThat(repairs(rows)).isEmpty();
  }

  @Test
  void saysWhatEachRepairDoesAndWhichItBuildsOn() {
    List<Repair> repairs = repairs(column("31|42", "?|?"));

    assertThat(repairs).hasSize(2);
    assertThat(repairs.get(0).examples()).containsExactly(new Repair.CellChange("v", "?", null, 2));
    assertThat(repairs.get(0).steps().get(0).get("note")).asString().contains("2 of 62 cells");
    assertThat(repairs.get(1).needs()).containsExactly(0);
  }

  private static Map<String, Object> place(int number) {
    Map<String, Object> row = new HashMap<>();
    row.put("zip", "0" + (2100 + number % 8));
    row.put("town", TOWNS.get(number % 4));
    row.put("state", STATES.get(number % 4));
    row.put("mail", "p" + number + "@example.org");
    return row;
  }

  private static List<Map<String, Object>> places(IntFunction<Map<String, Object>> row) {
    return IntStream.range(0, 160).mapToObj(row).toList();
  }

  private static List<Map<String, Object>> column(String usual, String odd) {
    String[] values = usual.split("\\|", -1);
    return Stream.concat(
            IntStream.range(0, 60).mapToObj(row -> values[row % values.length]),
            Stream.of(odd.split("\\|", -1)))
        .map(value -> Map.<String, Object>of("v", value))
        .toList();
  }

  private static List<Repair> repairs(List<Map<String, Object>> records) {
    List<Row> rows = Trial.rows(json(records));
    return Tidy.propose(RowSchema.UNKNOWN.including(rows), rows, Meanings.BUILT_IN);
  }

  private static List<? extends Map<Object, Object>> tidied(List<Map<String, Object>> records) {
    List<Map<String, Object>> steps =
        repairs(records).stream()
            .filter(Repair::sure)
            .flatMap(repair -> repair.steps().stream())
            .toList();
    Trial trial = Trial.run("  " + StepText.of(steps), json(records));
    assertThat(trial.output).hasSameSizeAs(records);
    return trial.output.stream()
        .map(row -> new HashMap<Object, Object>((Map<?, ?>) Json.parse(row)))
        .toList();
  }

  private static String[] json(List<Map<String, Object>> records) {
    return records.stream().map(Json::write).toArray(String[]::new);
  }
}
