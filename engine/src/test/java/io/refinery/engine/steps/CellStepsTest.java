package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edges of the steps that work on one cell, {@code v}. */
class CellStepsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          replace, find: ".", with: "$1\\\\"                 | "a.b"              | "a$1\\\\b"
          replace, find: e, with: x                        | "e\u0301e"         | "e\u0301x"
          replace, find: "\u0301", with: ""                | "e\u0301"          | "e"
          replace, find: 👩, with: x                       | "👩‍💻👩"           | "👩‍💻x"
          replace, find: "\\r", with: ""                    | "ő\\r\\nЖ"          | "ő\\nЖ"
          replace, find: é., with: x, ignore_case: true    | "É.Éa"             | "xÉa"
          replace, find: 9, with: x                        | 1e2                | 1e2
          replace, find: "", with: x, whole: true          | ""                 | "x"
          `replace, pattern: "a|ab", with: x, whole: true` | "ab"               | "x"
          replace, pattern: '\\Qa.', with: x, whole: true   | "a."               | "x"
          replace, pattern: "^(.*a){20}$", with: ""        | "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!" | "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"
          split, by: ",", list: true                       | ",a,,"             | ["","a","",""]
          split, pattern: "x*", list: true                 | "a😀xxb"           | ["a😀","b"]
          split, at: [1, 5], list: true                    | "👩‍💻ab"           | ["👩‍💻","ab"]
          split, at: [2, 4], from: end, list: true         | "abc"              | ["","a","bc"]
          extract, pattern: '\\d*'                          | "ab12"             | "12"
          substring, length: 1                             | "🇳🇴🇸🇪"         | "🇳🇴"
          pad, width: 3, side: end, with: .                | "e\u0301"          | "e\u0301.."
          pad, width: 2                                    | 1.50               | "1.50"
          remove_accents                                   | "e\u0301 Ǿ ά ß ≠ 한 й ệ 1️⃣" | "e O α ß ≠ 한 й e 1️⃣"
          collapse_spaces                                  | 1.50               | 1.50
          tokenize                                         | "我们喜欢北京"     | ["我们","喜欢","北京"]
          remove_stop_words, language: english             | "I don’t do state-of-the-art" | "state-of-the-art"
          mask, keep_start: 1, keep_end: 1                 | "👩‍💻e\u0301🇳🇴"  | "👩‍💻*🇳🇴"
          mask                                             | {"a":1}            | "*******"
          round, mode: half_even                           | 2.5                | 2
          round, digits: 5                                 | 15e-1              | 15e-1
          round, digits: 1                                 | 123456789012345678901.25 | 123456789012345678901.3
          clip, max: 1.5                                   | 2                  | 1.5
          bin, width: 10, includes: end                    | 20                 | 10
          bin, width: 10, origin: 5                        | -6.5               | -15
          bin, edges: [1, 2], includes: end                | 2.0                | "(1, 2]"
          scale, factor: 0.1, offset: 0.2                  | 1                  | 0.3
          scale, from: [0, 3], to: [0, 9]                  | 1                  | 3
          scale, divisor: 100                              | 1999               | 19.99
          format_number, format: "0.00"                    | -0.001             | "0.00"
          format_number, format: "0.0;(0.0)"               | -0.25              | "(0.3)"
          format_number, format: "#,##,##0"                | 123456789012345678901 | "12,34,56,78,90,12,34,56,78,901"
          format_number, format: "#,##0", group_mark: " "  | 1234               | "1 234"
          add_to_date, amount: 1, unit: day, zone: Europe/Berlin | "2026-03-28T11:00:00Z" | "2026-03-29T10:00:00Z"
          date_part, part: week                            | "2027-01-01"       | 53
          standardize, values: {a: b, b: c}                | "a"                | "b"
          standardize, values: {1.10: x}                   | "1.1"              | "1.1"
          standardize, values: {42: x}                     | "042"              | "042"
          standardize, values: {true: 1, x: null}          | true               | 1
          set_missing, values: [NULL, n/a]                 | "NULL"             | null
          parse_json                                       | ""                 | null
          extract_json, path: "$.a.b"                      | {"a":5}            | null
          extract_json, path: "$.a[-1]"                    | {"a":[1,2]}        | 2
          extract_json, path: "$[3]"                       | [1]                | null
          extract_json, path: "$.a[*].b"                   | {}                 | []
          extract_json, path: "$..n"                       | {"n":1.10,"m":[{"n":null}]} | [1.10,null]
          extract_json, path: "$[?(@ > 9007199254740992)]" | [9007199254740992,9007199254740993] | [9007199254740993]
          extract_json, path: "$['a=~b(']"                 | {"a=~b(":1}        | 1
          """)
  void gives(String step, String value, String result) {
    Trial trial = Trial.run(steps(step), row(value), row("null"), "{}");
    assertThat(trial.reasons()).isEmpty();
    assertThat(trial.output).containsExactly(row(result), row("null"), "{}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          round                               | "1.5"               | "1.5" is not a number
          round, digits: -1                   | 9223372036854775807 | too large for an integer
          scale, factor: 2                    | 9223372036854775807 | too large for an integer
          replace, find: a, with: b           | ["a"]               | ["a"] is not text
          date_part, part: year               | "1/2/26"            | is not a date or time
          date_part, part: year               | "1/2/2026"          | could be 2026-02-01 or 2026-01-02
          add_to_date, amount: 1, unit: hour  | "2026-01-31"        | convert it to a timestamp
          change_zone, to: UTC                | "2026-01-31"        | is not a timestamp
          parse_json                          | "{a"                | not valid JSON
          flatten                             | [1]                 | is not an object
          explode                             | "a"                 | is not a list
          """)
  void rejectsOrClears(String step, String value, String reason) {
    assertThat(Trial.run(steps(step), row(value)).reasons())
        .singleElement()
        .asString()
        .contains(reason);
    assertThat(Trial.run(steps(step + ", on_error: clear"), row(value)).output)
        .containsExactly(step.equals("flatten") ? "{}" : row("null"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          round                                    | STRING  | {op: convert, column: v, to: decimal}
          date_part, part: day                     | STRING  | {op: convert, column: v, to: timestamp}
          date_part, part: day                     | TIME    | which this part does not fit
          format_date, format: HH:mm               | DATE    | which this format does not fit
          add_to_date, amount: 1, unit: hour       | DATE    | to: timestamp
          add_to_date, amount: null, unit: day     | DATE    | amount
          explode                                  | STRING  | to: list
          flatten                                  | STRING  | to: object
          pad, width: 10001                        | STRING  | from 1 to 10000
          trim, into: [a, b]                       | STRING  | one name for each column
          replace, with: x                         | STRING  | give one of: find, pattern
          replace, find: a, pattern: b, with: x    | STRING  | pattern does not go with find
          replace, pattern: a, with: $1            | STRING  | no group $1
          split, at: [3, 2], list: true            | STRING  | rising order
          split, by: x                             | STRING  | "into" is missing
          extract, pattern: (a)(b), into: x        | STRING  | the pattern has 2
          bin, edges: [1, 2], labels: [a, b]       | INTEGER | make 3 ranges
          clip, min: 2, max: 1                     | INTEGER | less than min
          scale, factor: 2, mean: 1                | INTEGER | does not go with
          format_number, format: "0,00"            | DECIMAL | decimal_mark
          format_number, format: "#.##0,00"        | DECIMAL | decimal_mark
          standardize, values: {a: x, A: y}, ignore_case: true | STRING | another replacement
          extract_json, path: "$[?(@.a =~ /x/)]"   | LIST    | functions or patterns
          extract_json, path: "$.a.sum()"          | OBJECT  | functions or patterns
          extract_json, path: "$.a["               | OBJECT  | do not pair up
          extract_json, path: "$.a b"              | OBJECT  | not a JSONPath
          """)
  void refuses(String step, Type type, String message) {
    String refusal = Trial.refusal(steps(step), new Column("v", type));
    assertThat(refusal.replace(steps(step), "")).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          clip, max: 1.5                         | INTEGER | DECIMAL
          scale, factor: 2                       | INTEGER | INTEGER
          scale, divisor: 2                      | INTEGER | DECIMAL
          scale, from: [0, 5]                    | DOUBLE  | DOUBLE
          bin, width: 10                         | DOUBLE  | INTEGER
          replace, find: 1, with: x              | INTEGER | ANY
          standardize, values: {1: 2}            | INTEGER | INTEGER
          standardize, values: {1: "007"}        | INTEGER | ANY
          standardize, values: {1: a}, others: b | INTEGER | STRING
          """)
  void declaresTheTypeOfItsResults(String step, Type input, Type output) {
    assertThat(Trial.rowSchema(steps(step), new Column("v", input)).columns())
        .containsExactly(new Column("v", output));
  }

  @Test
  void givesUpOnResultsPastTheLimits() {
    String longer = "replace, find: a, with: " + "b".repeat(20_000);
    assertThat(Trial.run(steps(longer), row(Json.write("a".repeat(1_000)))).reasons())
        .containsExactly(Characters.TOO_LONG.reason());
    String branching = "extract_json, path: '$" + "[0,0,0,0]".repeat(30) + ".x'";
    assertThat(Trial.run(steps(branching), row("[".repeat(31) + "]".repeat(31))).reasons())
        .containsExactly("the path cannot be followed: it takes more than 10000000 steps");
    String deepText = "[".repeat(90) + Json.write("x".repeat(500_000)) + "]".repeat(90);
    String longName =
        Json.write(Map.of("k".repeat(400_000), Collections.nCopies(1_000, List.of())));
    assertThat(
            Trial.run(steps("extract_json, path: '$..*'"), row(deepText), row(longName)).reasons())
        .hasSize(2)
        .containsOnly("the path cannot be followed: it takes more than 10000000 steps");
    String items = Json.write(Collections.nCopies(Limits.ROWS_FROM_ONE + 1, 1L));
    assertThat(Trial.run(steps("explode"), row(items)).reasons())
        .singleElement()
        .asString()
        .startsWith("one row would become 100001 rows");
  }

  @Test
  void nestsNoDeeperThanARecordCanBeRead() {
    int most = Limits.NESTING - 2;
    String deepest = row("[".repeat(most) + "]".repeat(most));
    String nested = Trial.run(steps("nest, into: v"), deepest).output.get(0);
    assertThat(Trial.run(steps("nest, into: v"), nested).reasons())
        .containsExactly("the record would be nested more than 100 levels deep");
  }

  private static String steps(String step) {
    return "- {op: " + step + ", column: v}";
  }

  private static String row(String value) {
    return "{\"v\":" + value + "}";
  }
}
