package io.refinery.engine.inference;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeInferenceTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      1|-2|0 => integer => [1,-2,0]
      1|2.50|.5|−3 => decimal => [1,2.50,0.5,-3]
      9223372036854775807|-9223372036854775808 => integer => [9223372036854775807,-9223372036854775808]
      1|9223372036854775808 => decimal => [1,9223372036854775808]
      1.5e-3|1e2|-0 => decimal => [0.0015,100,0]
      4|NA|N/A|NULL|\\N| => integer => [4,null,null,null,null,null]
      DE|NA => string => ["DE","NA"]
      NA|NA => string => ["NA","NA"]
      12|012 => string => ["12","012"]
      12|+12 => string => ["12","+12"]
      12|-0 => string => ["12","-0"]
      12|1E5 => string => ["12","1E5"]
      1.5|12e3456 => string => ["1.5","12e3456"]
      1| 2|3.40  |   |#N/A| NA|NaN => decimal => [1,2,3.40,null,null,null,null]
      1| 02 => string => ["1"," 02"]
      a| 2 => string => ["a"," 2"]
      7.624|570|1.100 => string => ["7.624","570","1.100"]
      7.624|1.100 => decimal => [7.624,1.100]
      7.624|570|1.101 => decimal => [7.624,570,1.101]
      0.125|570|1.100 => decimal => [0.125,570,1.100]
      Feb 1 2026|Sept 30 2026 => date => ["2026-02-01","2026-09-30"]
      4.28.2011|3.15.1200|9.1.4100 => string => ["4.28.2011","3.15.1200","9.1.4100"]
      31.12.9999|30.01.2026|15.03.2025 => date => ["9999-12-31","2026-01-30","2025-03-15"]
      1200-01-31 => date => ["1200-01-31"]
      1,5|2 => string => ["1,5","2"]
      true|FALSE => boolean => [true,false]
      yes|no => string => ["yes","no"]
      2024-02-29 => date => ["2024-02-29"]
      2026-02-29 => string => ["2026-02-29"]
      01/02/2026|03/04/2026 => string => ["01/02/2026","03/04/2026"]
      01/02/2026|13/04/2026 => date => ["2026-02-01","2026-04-13"]
      1/2/2026|4/13/2026 => date => ["2026-01-02","2026-04-13"]
      13/02/2026|02/13/2026 => string => ["13/02/2026","02/13/2026"]
      31/01/26 => string => ["31/01/26"]
      3 May 2026|2026-01-31 => date => ["2026-05-03","2026-01-31"]
      2026-01-31T10:30:00+01:00 => timestamp => ["2026-01-31T09:30:00Z"]
      2026-01-31 10:30:00 => string => ["2026-01-31 10:30:00"]
      09:30:15 => time => ["09:30:15"]
      21:19 => string => ["21:19"]
      """)
  void givesTheBestTypeThatChangesNoValue(String texts, String type, String values) {
    TypedColumn column = infer(TypeInference.Input.TEXT, texts).columns().get(0);

    assertThat(column.column().type()).hasToString(type);
    assertThat(read(column, texts)).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      12,5|3 => x => [12.5,3]
      2,644|980 => x => ["2,644","980"]
      2,644|0,125 => x => [2.644,0.125]
      2,644 => 0,5 => [2.644]
      1.245,21|2.644 => x => [1245.21,2644]
      2.644|1.000.000 => 0,5 => [2644,1000000]
      1\u00A0245,5|1\u202F500|3 => x => [1245.5,1500,3]
      1\u00A0500|3 => 0,5 => [1500,3]
      612 345 678 => 0,5 => ["612 345 678"]
      2.644 => 0.5 => [2.644]
      2.644|1.5 => 0,5 => [2.644,1.5]
      2.644 => 7 => ["2.644"]
      2,644 => 0.5 => ["2,644"]
      1.5|2,5 => x => ["1.5","2,5"]
      """)
  void readsNumbersBetweenSemicolonsAsTheFileSettlesThem(
      String texts, String beside, String values) {
    TypedColumn column = infer(TypeInference.Input.SEMICOLON_TEXT, texts, beside).columns().get(0);

    assertThat(read(column, texts)).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      2.644|3 => do not settle it
      01/02/2026 => dd/MM/yyyy or MM/dd/yyyy
      2026-01-31T10:30 => has no offset
      1|2|three => "three" is not a number
      1.5|2.5|1,245.5 => convert it with a decimal_mark
      1.5|2,5 => both decimal points and decimal commas
      $5|$6 => has more in it than a number
      """)
  void saysWhyAColumnStaysText(String texts, String why) {
    assertThat(infer(TypeInference.Input.SEMICOLON_TEXT, texts).notes())
        .singleElement()
        .asString()
        .contains("stays text", why);
  }

  @Test
  void findsAFractionInTwoSpellingsHoweverManyLieBetween() {
    String many =
        IntStream.range(0, 5_000).mapToObj(i -> i + ".7").collect(Collectors.joining("|"));
    RowSchema rowSchema =
        infer(
                TypeInference.Input.TEXT,
                "3.1|3.9|3.10",
                "1|1.0|1.00|1.5|2.50",
                many,
                many + "|4999.70")
            .rowSchema(RowSchema.Extent.NAMED);

    assertThat(rowSchema.columns())
        .extracting(
            column -> column.finding() instanceof Finding.Codes codes ? codes.other() : null)
        .containsExactly("3.10", null, null, "4999.70");
  }

  @Test
  void namesAStrayOnlyAmongNumbers() {
    RowSchema rowSchema =
        infer(TypeInference.Input.TEXT, "1|2|five", "a|b|5").rowSchema(RowSchema.Extent.NAMED);

    assertThat(rowSchema.columns()).extracting(Column::stray).containsExactly("five", null);
  }

  @Test
  void countsWhatEachOtherTypeWouldLose() {
    TypedColumn column = infer(TypeInference.Input.TEXT, "1|2|2.5|NA").columns().get(0);

    assertThat(column.possibleTypes()).containsExactly(Type.DECIMAL, Type.STRING);
    assertThat(column.losses()).containsEntry(Type.INTEGER, 1L).containsEntry(Type.DATE, 3L);
  }

  @Test
  void knowsNothingOfAColumnWithoutValues() {
    TypeInference inference = new TypeInference(ReadOptions.DEFAULTS, TypeInference.Input.TEXT);
    inference.column("empty");

    assertThat(inference.result().columns().get(0).column().type()).isEqualTo(Type.ANY);
  }

  @Test
  void readsEveryValueAsTheTypeThatItInferred() {
    Random random = new Random(7);
    List<String> parts =
        List.of(
            "1", "0", "12", "644", "2026", "-", "−", ".", ",", "e", "E+", "/", " ", "9".repeat(19));
    for (int round = 0; round < 20_000; round++) {
      Supplier<String> text =
          () ->
              random
                  .ints(1 + random.nextInt(4), 0, parts.size())
                  .mapToObj(parts::get)
                  .collect(Collectors.joining());
      List<String> texts = List.of(text.get(), text.get());
      TypeInference.Input input =
          round % 2 == 0 ? TypeInference.Input.TEXT : TypeInference.Input.SEMICOLON_TEXT;
      TypedColumn column = infer(input, String.join("|", texts), text.get()).columns().get(0);

      assertThat(texts)
          .filteredOn(each -> !each.isBlank())
          .allMatch(each -> Values.typeOf(column.read(each)) == column.column().type());
    }
  }

  private static TypeInference.Result infer(TypeInference.Input input, String... columns) {
    TypeInference inference = new TypeInference(ReadOptions.DEFAULTS, input);
    for (int i = 0; i < columns.length; i++) {
      Arrays.stream(columns[i].split("\\|", -1)).forEach(inference.column("c" + i)::add);
    }
    return inference.result();
  }

  private static String read(TypedColumn column, String texts) {
    return Json.write(Arrays.stream(texts.split("\\|", -1)).map(column::read).toList());
  }
}
