package io.refinery.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '§',
      textBlock =
          """
      2 + 3 * 4 - -1 → 15
      10 - 2 - 3 → 5
      -(2 + 3) * 2 → -10
      7 / 2 → 3.5
      100 / 0.1 → 1000
      0.1 + .2 → 0.3
      2 / 3 → 0.6666666666666666666666666666666667
      1 / 1152921504606846976 → 0.000000000000000000867361737988403547205962240695953369140625
      -7 % 3 → -1
      7.5 % 2 → 1.5
      -9223372036854775808 / -1 → 9223372036854775808
      9223372036854775808 + 1 → 9223372036854775809
      to_double(1) / 4 → 0.25
      1 + null → null
      row() + 'abc' → "1abc"
      1 + 2 + 'a' + 1 + 2 → "3a12"
      'a' + null → null
      'O''Neil' + "!""?" → "O'Neil!\\"?"
      key('constants.LIMITS.most') + 1 → 11
      key('Constants.tags')[-1] + key('Constants.tags.0') → "ba"
      """)
  void calculatesExactly(String expression, String result) {
    assertThat(Evaluation.of(expression)).isEqualTo(result);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '§',
      textBlock =
          """
      x == null() → true
      x != 1 → true
      x <> x → false
      x < 1 → null
      NOT x → null
      x AND false → false
      x && true → null
      x or true → true
      x || false → null
      x in (1, null) → true
      x not in (1, 2) → true
      x between 1 and 2 → null
      5 between x and 2 → false
      x like '%' → null
      x is not true → true
      x.a[0].b → null
      if(x, 1, 2) → 2
      case when x then 1 end → null
      case x when 1 then 'one' when null then 'none' end → "none"
      upper(x) → null
      greatest(x, x) → null
      """)
  void treatsNullByItsRules(String expression, String result) {
    assertThat(Evaluation.of(expression, "{\"x\":null}")).isEqualTo(result);
    assertThat(Evaluation.of(expression, "{}")).isEqualTo(result);
  }

  @ParameterizedTest(name = "{0} on {1}")
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '§',
      textBlock =
          """
      x == 1.00 → 1 → true
      to_double(x) == 0.1 → 0.1 → true
      x > to_double(9007199254740992) → 9007199254740993 → true
      x < '😀' → "～" → true
      x > 9 → "10" → true
      x == '5' → 5.0 → true
      x == 'N/A' → 5 → false
      x in ('N/A', 7) → "N/A" → true
      x in (5, 7) → 7.0 → true
      x == true → "TRUE" → true
      x < '2026-01-31T08:00:00Z' → "2026-01-31T09:30:00+02:00" → true
      to_date(x) == '2026-01-31' → "2026-01-31" → true
      to_timestamp(x) > to_date(x) → "2026-01-31 00:00:01" → true
      x not between 1 and 3 → 3 → false
      not x == 1 and true → 2 → true
      x like 'a_c%' → "a👍🏽c\\nd" → true
      x like '%a%b' → "aabab" → true
      x like '100\\%' → "100%" → true
      x like '100\\%' → "1000" → false
      x not like 'a.%' → "abc" → true
      x like '1.50' → 1.50 → true
      x == x → {"a":[1]} → true
      x.CITY → {"city":"Oslo"} → "Oslo"
      x['a b'][1] → {"a b":[1,2]} → 2
      x[2] → [1,2] → null
      x != 0 and 1 / x > 0 → 0 → false
      case when x == 0 then 0 when 1 / x > 0 then 1 else 2 end → 0 → 0
      coalesce(x, 1 / 0) → 3 → 3
      x + 1 → "a" → "a1"
      """)
  void comparesAndChooses(String expression, String x, String result) {
    assertThat(Evaluation.of(expression, "{\"x\":" + x + "}")).isEqualTo(result);
  }

  @ParameterizedTest(name = "{0} on {1}")
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '§',
      textBlock =
          """
      x + 1 → 9223372036854775807 → too large for an integer
      -x → -9223372036854775808 → too large for an integer
      abs(x) → -9223372036854775808 → too large for an integer
      round(x, -1) → 9223372036854775807 → too large for an integer
      1 % x → 0.0 → division by zero
      1 / to_double(x) → 0 → division by zero
      to_double(x) * x → 1e200 → too large for a double
      x * x → 1e600 → more than 1000 characters
      pow(x, 9223372036854775807) → 2 → more than 1000 characters
      pow(x, -1) → 0 → division by zero
      sqrt(x) → -1 → -1 has no square root
      x + x → "5" → could add or join
      x + 5 → " 5" → could add or join
      x + 1 → "2026-01-31" → date_add
      x * 2 → "5" → "5" in x is text, not a number
      x > 5 → "five" → x: "five" (text) cannot be compared with 5 (an integer)
      x == 5 → "05" → cannot be compared
      x == 'yes' → true → cannot be compared
      x in (1, 2) → "one" → cannot be compared
      x > '2026-01-01' → "31/01/26" → is not written like "2026-01-01"
      x == '2026-02-01' → "01/02/2026" → could be 2026-02-01 or 2026-01-02
      x and true → 1 → 1 in x is an integer, not true or false
      upper(x) → [1] → is a list, not text
      year(x) → "31/01/26" → parse_date
      year(x) → "1.13.3010" → parse_date
      month(x) → "01/02/2026" → convert it with the format dd/MM/yyyy or MM/dd/yyyy
      date_add(x, 1, 'hour') → "2026-01-31" → has no hour
      date_add(x, 9000, 'year') → "2026-01-31" → outside the years
      left('abc', x) → 1.5 → it has a fraction
      matches('a', x) → "(" → this is not a pattern
      pad_left('', x) → 9223372036854775807 → more than 16777216 characters
      replace(pad_left('', x), ' ', pad_left('', x)) → 100000 → more than 16777216 characters
      replace_pattern(pad_left('', x), ' ', pad_left('', x)) → 100000 → more than 16777216 characters
      edit_distance(pad_left('', x), 'a') → 5001 → at most 5000 characters
      """)
  void failsTheRowRatherThanGuess(String expression, String x, String reason) {
    assertThat(Evaluation.of(expression, "{\"x\":" + x + "}"))
        .startsWith("rejected: ")
        .contains(reason);
  }

  @Test
  void readsColumnsNamedLikeKeywordsAndFunctions() {
    String row =
        "{\"end\":5,\"case\":2,\"year\":3,\"in\":1,\"a`b\":1,\"größe\":1,\"null\":1,\"a.b\":1}";
    assertThat(Evaluation.of("end - case + YEAR + in + `a``b` + größe + `null` + a.b", row))
        .isEqualTo("11");
    assertThat(Evaluation.of("case when case in (2) then end end", row)).isEqualTo("5");
  }
}
