package io.refinery.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.flow.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      INTEGER   | 3.0                            | 3
      INTEGER   | ` 007 `                        | 7
      INTEGER   | 1e3                            | 1000
      INTEGER   | -9223372036854775808           | -9223372036854775808
      INTEGER   | NA                             | null
      DECIMAL   | .50                            | 0.50
      DECIMAL   | 123456789012345678901234.5     | 123456789012345678901234.5
      DECIMAL   | (12.45)                        | -12.45
      DECIMAL   | 5.00-                          | -5.00
      INTEGER   | #N/A                           | null
      DOUBLE    | 0.002                          | 0.002
      BOOLEAN   | Yes                            | true
      TIME      | 09:30                          | "09:30:00"
      TIMESTAMP | 2026-01-31 10:30:00.123456+01  | "2026-01-31T09:30:00.123456Z"
      TIMESTAMP | 2026-01-31                     | "2026-01-31T00:00:00Z"
      LIST      | [1.10, null]                   | [1.10,null]
      """)
  void converts(Type type, String text, String json) {
    assertThat(Json.write(Conversion.to(type).apply(text))).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      INTEGER | 3.7                  | has a fraction
      INTEGER | 9223372036854775808  | too large
      INTEGER | 1,245                | decimal_mark
      DECIMAL | 1e99999              | is not a decimal
      DECIMAL | ١٢                   | is not a decimal
      DECIMAL | -                    | is not a decimal
      DECIMAL | (-5)                 | is not a decimal
      DECIMAL | (5                   | is not a decimal
      DECIMAL | 12-pack              | is not a decimal
      DOUBLE  | 1e400                | out of the range
      DATE    | 2026-02-30           | is not a date
      DATE    | 09:30                | is not a date
      TIME    | 2026-01-31           | is not a time
      OBJECT  | [1]                  | is not an object
      """)
  void saysWhyNot(Type type, String text, String reason) {
    assertThat(Conversion.to(type).apply(text))
        .isInstanceOfSatisfying(
            Failure.class, failure -> assertThat(failure.reason()).contains(reason));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      COMMA | 1.245,21     | 1245.21
      COMMA | 1 245 000,5  | 1245000.5
      COMMA | 12.5         |
      COMMA | 0.125        |
      COMMA | 1.245 000    |
      COMMA | 1245.000     |
      POINT | 12,34,567.8  | 1234567.8
      POINT | 1,234,56,789 |
      POINT | 1,23         |
      POINT | 1,234,       |
      """)
  void takesOnlyRegularGroups(NumberText spelling, String text, BigDecimal number) {
    assertThat(spelling.parse(text)).isEqualTo(number);
  }

  @Test
  void agreesWithBigDecimalOnPlainNumbers() {
    Random random = new Random(1);
    for (int round = 0; round < 5_000; round++) {
      BigDecimal number =
          new BigDecimal(new BigInteger(1 + random.nextInt(90), random), random.nextInt(40) - 10);
      BigDecimal signed = random.nextBoolean() ? number : number.negate();
      assertThat(NumberText.PLAIN.parse(signed.toString())).isEqualTo(signed);
    }
  }

  @Test
  void followsClockChanges() {
    Conversion berlin = timestamps("dd.MM.yyyy HH:mm");
    assertThat(berlin.apply("29.03.2026 02:30")).asString().contains("a clock change skips it");
    assertThat(berlin.apply("25.10.2026 02:30")).isEqualTo(Instant.parse("2026-10-25T00:30:00Z"));
    assertThat(berlin.apply("1.2.2026 9:05")).isEqualTo(Instant.parse("2026-02-01T08:05:00Z"));
    assertThat(timestamps("dd.MM.yyyy HH:mm VV").apply("29.03.2026 02:30 Europe/Berlin"))
        .isInstanceOf(Failure.class);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-07-01 12:00 EST, UTC, 2026-07-01T17:00:00Z",
    "2026-01-01 12:00 pdt, UTC, 2026-01-01T19:00:00Z",
    "2026-10-25 02:30 CET, Europe/Berlin, 2026-10-25T01:30:00Z",
    "2026-07-01 12:00 GMT, Europe/London, 2026-07-01T12:00:00Z",
    "2026-07-01 12:00 GMT+02:00, UTC, 2026-07-01T10:00:00Z",
    "2026-07-01 12:00 BST, Europe/London, 2026-07-01T11:00:00Z",
    "2026-07-01 12:00 BST, Asia/Dhaka, 2026-07-01T06:00:00Z",
    "2026-07-01 12:00 IST, Europe/Dublin, 2026-07-01T11:00:00Z",
    "2026-01-01 12:00 IST, Asia/Jerusalem, 2026-01-01T10:00:00Z",
    "2026-07-01 12:00 CST, America/Chicago, 2026-07-01T18:00:00Z",
    "2026-07-01 12:00 CST, Asia/Shanghai, 2026-07-01T04:00:00Z",
    "2026-07-01 12:00 America/New_York, UTC, 2026-07-01T16:00:00Z",
    "2026-07-01 12:00 BST, UTC,",
    "2026-07-01 12:00 IST, Europe/Berlin,",
    "2026-07-01 12:00 CST, America/New_York,"
  })
  void aZonesShortNameIsItsOffsetOrIsSettledByTheZone(String text, ZoneId zone, Instant instant) {
    Object read =
        new Conversion(
                Type.TIMESTAMP,
                NumberText.PLAIN,
                List.of(TimePattern.of("yyyy-MM-dd HH:mm z")),
                zone)
            .apply(text);

    if (instant == null) {
      assertThat(read).asString().contains("give the zone that is meant");
    } else {
      assertThat(read).isEqualTo(instant);
    }
  }

  @Test
  void readsWhatSystemsAndPeopleWriteForTheSameTime() {
    assertThat(timestamps("dd MMM yyyy h:mm a").apply("6 Sept 2026 1:14\u202Fpm"))
        .isEqualTo(Instant.parse("2026-09-06T11:14:00Z"));
    assertThat(timestamps("yyyy-MM-dd HH:mm zzzz").apply("2026-07-01 12:00 Eastern Standard Time"))
        .isEqualTo(Instant.parse("2026-07-01T17:00:00Z"));
  }

  @Test
  void neverLandsATwoDigitYearMoreThanTwentyYearsAhead() {
    int limit = LocalDate.now(ZoneOffset.UTC).getYear() + 20;
    TimePattern format = TimePattern.of("ddMMyy");
    assertThat(format.parse("0101%02d".formatted(limit % 100)))
        .isEqualTo(LocalDate.of(limit, 1, 1));
    assertThat(format.parse("0101%02d".formatted((limit + 1) % 100)))
        .isEqualTo(LocalDate.of(limit - 99, 1, 1));
  }

  @Test
  void readsMonthsByTheirEnglishNamesAndWeeksByIsoRules() {
    assertThat(TimePattern.of("dd MMM yyyy").parse("3 SEP 2026"))
        .isEqualTo(LocalDate.of(2026, 9, 3));
    assertThat(TimePattern.of("YYYY-'W'ww").format(LocalDate.of(2027, 1, 3))).isEqualTo("2026-W53");
  }

  @Test
  void readsNanosecondsAndMicrosecondsExactly() {
    assertThat(timestamps("epoch_nanos").apply("1769851800000000007"))
        .isEqualTo(Instant.ofEpochSecond(1769851800, 7));
    assertThat(timestamps("epoch_micros").apply(-1L)).isEqualTo(Instant.ofEpochSecond(0, -1000));
    assertThat(TimePattern.of("epoch_nanos").format(Instant.ofEpochSecond(-1, 7)))
        .isEqualTo("-999999993");
  }

  @Test
  void doesNotTakeMillisecondsForSeconds() {
    assertThat(timestamps("epoch_seconds").apply(1769851800000L)).isInstanceOf(Failure.class);
    assertThat(timestamps("epoch_millis").apply(-1L))
        .isEqualTo(Instant.parse("1969-12-31T23:59:59.999Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dd/MM/YYYY",
        "DD/MM/yyyy",
        "dd/mm/yyyy",
        "yyyy-MM-dd HH:MM",
        "hh:mm",
        "yyyy-qqqqqqq"
      })
  void refusesPatternsThatDoNotMeanWhatTheySeemTo(String pattern) {
    assertThatThrownBy(() -> TimePattern.of(pattern)).isInstanceOf(IllegalArgumentException.class);
  }

  private static Conversion timestamps(String format) {
    return new Conversion(
        Type.TIMESTAMP,
        NumberText.PLAIN,
        List.of(TimePattern.of(format)),
        ZoneId.of("Europe/Berlin"));
  }
}
