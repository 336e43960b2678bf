package io.refinery.engine.profile;

import static io.refinery.contracts.report.ProfileLevel.ADVANCED;
import static io.refinery.contracts.report.ProfileLevel.BASIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ColumnProfile.HistogramBin;
import io.refinery.contracts.report.ColumnProfile.ValueCount;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.engine.Trial;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
  private static final Shape X = Shape.of(List.of("x"));

  static Profile column(Object... values) {
    return column(values.length, i -> values[(int) i]);
  }

  static Profile column(long count, LongFunction<Object> value) {
    Profile profile = new Profile(ADVANCED);
    for (long i = 0; i < count; i++) {
      profile.add(Row.of(X, Collections.singletonList(value.apply(i)), new Origin.Numbered(i)));
    }
    return profile;
  }

  static Profile ofJson(String... rows) {
    return Profile.of(ADVANCED, Trial.rows(rows));
  }

  private static ColumnProfile x(Profile profile) {
    return profile.report(ADVANCED).column("x");
  }

  private static Profile merged(Profile... parts) {
    Profile all = new Profile(ADVANCED);
    Stream.of(parts).forEach(part -> all.merge(part.toBytes()));
    return all;
  }

  @Test
  void mergedPartitionsGiveTheFiguresOfAFileEachTimeTheyAreRead() {
    Profile[] partitions = {column(-5L, -3L), column(), column(-1L)};
    for (int reading = 0; reading < 2; reading++) {
      Profile all = new Profile(ADVANCED);
      Stream.of(partitions).forEach(all::merge);
      assertThat(x(all))
          .isEqualTo(x(merged(partitions)))
          .isEqualTo(x(column(-5L, -3L, -1L)))
          .extracting("values", "min", "max", "mean", "stddev")
          .containsExactly(3L, -5L, -1L, -3.0, 2.0);
    }
  }

  @Test
  void givesTheTextbookFigures() {
    ColumnProfile x = x(column(2L, 4L, 4L, 4L, 5L, null, 5L, 7L, 9L, null));
    assertThat(x)
        .extracting("values", "nulls", "distinct", "unique", "nullProportion", "uniqueProportion")
        .containsExactly(8L, 2L, 5L, 3L, 0.2, 0.375);
    assertThat(x)
        .extracting("mean", "stddevPopulation", "q1", "median", "q3", "iqr")
        .containsExactly(5.0, 2.0, 4L, new BigDecimal("4.5"), new BigDecimal("5.5"), 1.5);
    assertThat(x.variance()).isEqualTo(32.0 / 7);
    assertThat(x.coefficientOfVariation()).isCloseTo(42.76179870, within(1e-7));
    assertThat(x.skewness()).isCloseTo(0.818487553, within(1e-8));
    assertThat(x.kurtosis()).isCloseTo(0.940625, within(1e-9));
    assertThat(x.top())
        .startsWith(new ValueCount(4L, 3), new ValueCount(5L, 2), new ValueCount(2L, 1));
    assertThat(x.histogram())
        .hasSize(8)
        .contains(new HistogramBin(4L, 5L, 3), new HistogramBin(9L, 10L, 1));
    assertThat(x.outliers().examples()).containsExactly(9L);
    assertThat(x.approximate()).isEmpty();
    assertThat(column(1L, 2L).report(BASIC).column("x"))
        .extracting("max", "mean", "top")
        .containsExactly(2L, null, List.of());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsEveryDigitOfASmallSpreadAroundALargeMean(boolean sketched) {
    Profile[] parts = {
      column(new BigDecimal("10000000.2")),
      column(500, i -> 10000000.1),
      column(500, i -> new BigDecimal("10000000.3"))
    };
    if (sketched) {
      Stream.of(parts).forEach(part -> part.statistics("x").sketch());
    }
    assertThat(x(merged(parts))).extracting("mean", "stddev").containsExactly(10000000.2, 0.1);
  }

  @Test
  void leavesNanInfinitiesAndStrayTypesOutOfTheNumbers() {
    ColumnProfile x =
        x(
            column(
                1L,
                new BigDecimal("1.00"),
                1.0,
                5L,
                Double.NaN,
                Double.NEGATIVE_INFINITY,
                "n/a",
                true));
    assertThat(x)
        .extracting("type", "values", "distinct", "nonFinite", "min", "max", "mean")
        .containsExactly("any", 8L, 6L, 2L, 1L, 5L, 2.0);
    assertThat(x.top()).contains(new ValueCount(1L, 3), new ValueCount("NaN", 1));
    assertThat(x(column(Double.NaN))).extracting("min", "mean", "median").containsOnlyNulls();
  }

  @Test
  void countsEveryValueInTheHistogramHoweverExtreme() {
    List<Object> extremes =
        List.of(
            Long.MAX_VALUE,
            Long.MAX_VALUE - 1,
            Long.MIN_VALUE,
            0L,
            Double.MAX_VALUE,
            -Double.MAX_VALUE,
            Double.MIN_VALUE,
            0.3,
            new BigDecimal("1e9999"),
            new BigDecimal("-1e-9999"),
            LocalDate.MAX,
            LocalDate.MIN,
            Instant.EPOCH,
            LocalTime.MAX,
            LocalTime.MIN);
    for (Object a : extremes) {
      for (Object b : extremes) {
        boolean alike = Order.alike(Values.typeOf(a), Values.typeOf(b));
        assertThat(x(column(a, b)).histogram().stream().mapToLong(HistogramBin::count).sum())
            .as("%s and %s", a, b)
            .isEqualTo(alike ? 2 : 1);
      }
    }
  }

  @Test
  void describesTextByLengthMeaningAndPattern() {
    ColumnProfile x = x(column("zoe@example.org", "al@example.org", "al@example.org", "Zoë 7"));
    assertThat(x)
        .extracting("meaning", "validProportion", "min")
        .containsExactly("email", 0.75, "Zoë 7");
    assertThat(x.lengths()).isEqualTo(new ColumnProfile.TextLengths(5, 15, 12, 0));
    assertThat(x.patterns()).containsExactly(new ValueCount("a@a.a", 3), new ValueCount("Aa 9", 1));
  }

  @Test
  void tellsLongTextsApartWithoutKeepingThem() {
    Profile profile = column(100, i -> "é".repeat(50_000) + i % 10);
    assertThat(x(profile).distinct()).isEqualTo(10);
    assertThat(x(profile).lengths().max()).isEqualTo(50_001);
    assertThat(profile.toBytes().length).isLessThan(2_000);
  }

  @Test
  void countsATextAsOneHoweverItIsEscaped() {
    assertThat(x(ofJson("{\"x\": \"é\" }", "{\"x\":\"\\u00e9\"}", "{\"x\":\"\"}")).top())
        .containsExactly(new ValueCount("é", 2), new ValueCount("", 1));
  }

  @Test
  void givesDatesQuartilesAndBins() {
    ColumnProfile x = x(column(5, i -> LocalDate.of(2026, 1, 1).plusDays(i)));
    assertThat(x)
        .extracting("min", "median", "mean")
        .containsExactly("2026-01-01", "2026-01-03", null);
    assertThat(x.histogram())
        .hasSize(5)
        .startsWith(new HistogramBin("2026-01-01", "2026-01-02", 1));
  }

  @Test
  void givesNestedFieldsColumnsAndCountsAbsenceAsNull() {
    ProfileReport report =
        ofJson("{\"a\":null}", "{\"z\":[1]}", "{\"a\":{\"b\":{\"c\":1}}}").report(ADVANCED);
    assertThat(report.columns())
        .extracting(ColumnProfile::name)
        .containsExactly("a", "a.b", "a.b.c", "z", "z[*]");
    assertThat(report.columns())
        .extracting(ColumnProfile::nulls)
        .containsExactly(2L, 2L, 2L, 2L, 0L);
  }

  @Test
  void stopsGrowingOnEverNewFieldNames() {
    Profile profile =
        ofJson(
            IntStream.range(0, 3_000).mapToObj(i -> "{\"f" + i + "\":1}").toArray(String[]::new));
    ProfileReport report = merged(profile, ofJson("{\"late\":1}")).report(BASIC);
    assertThat(report.columns()).hasSize(Limits.PROFILE_COLUMNS);
    assertThat(report.omittedValues()).isEqualTo(2_001);
  }

  @Test
  void turnsTheLargestColumnsToSketchesWhenMemoryIsShort() {
    Profile profile = new Profile(BASIC, 1 << 20);
    Shape shape = Shape.of(List.of("few", "many"));
    for (long i = 0; i < 50_000; i++) {
      profile.add(Row.of(shape, List.of(i % 3, i), new Origin.Numbered(i)));
    }
    assertThat(profile.memory()).isLessThan(1 << 20);
    assertThat(profile.report(BASIC).column("few").approximate()).isEmpty();
    assertThat(profile.report(BASIC).column("many").approximate()).contains("distinct");
  }

  @Test
  void isExactUpToTheLimitAndWithinItsBoundsPastIt() {
    assertThat(x(column(100_000, i -> i)))
        .extracting("distinct", "approximate")
        .containsExactly(100_000L, List.of());
    // 300,000 values occur once, 100,000 twice, and -1 occurs 50,000 times.
    Profile first = column(200_000, i -> i);
    Profile all = merged(first, column(300_000, i -> i + 100_000), column(50_000, i -> -1L));
    ColumnProfile x = x(all);
    assertThat(x.approximate())
        .contains("distinct", "unique", "median", "top")
        .doesNotContain("mean", "min");
    assertThat(x.errorBounds().keySet()).containsExactlyElementsOf(x.approximate());
    assertThat(x.distinct())
        .isCloseTo(400_001, withinPercentage(100 * x.errorBounds().get("distinct").error()));
    assertThat(x.uniqueProportion())
        .isCloseTo(300.0 / 550, within(x.errorBounds().get("unique").error()));
    assertThat((long) x.median()).isCloseTo(162_500, within(2_750L));
    assertThat(x.top().get(0).value()).isEqualTo(-1L);
    assertThat(x.top().get(0).count()).isBetween(49_800L, 50_000L);
    assertThat(x).extracting("values", "min", "max").containsExactly(550_000L, -1L, 399_999L);
    assertThat(x.mean()).isEqualTo((19_999_900_000.0 + 74_999_850_000.0 - 50_000) / 550_000);
    assertThat(all.toBytes().length).isLessThan(120_000);
    assertThat(all.report(ADVANCED).candidateKeys()).isEmpty();
    assertThat(first.report(ADVANCED).candidateKeys()).containsExactly("x");
  }

  @Test
  void estimatesTheValidShareOfSketchedText() {
    ColumnProfile x =
        x(merged(column(110_000, i -> "u" + i + "@example.org"), column(27_500, i -> "none")));
    assertThat(x.meaning()).isEqualTo("email");
    assertThat(x.validProportion())
        .isCloseTo(0.8, within(x.errorBounds().get("valid_proportion").error()));
  }

  @Test
  void correlatesByNameWhateverTheOrderOfColumns() {
    Profile all =
        merged(
            ofJson("{\"a\":1,\"b\":2}", "{\"a\":2,\"b\":1}", "{\"a\":9}"),
            ofJson("{\"b\":4,\"a\":3}", "{\"b\":3,\"a\":4}"));
    assertThat(all.report(ADVANCED).correlations())
        .singleElement()
        .satisfies(pair -> assertThat(pair.coefficient()).isCloseTo(0.6, within(1e-12)))
        .extracting("left", "right", "rows")
        .containsExactly("a", "b", 4L);
  }

  @Test
  void anySplitOfTheRowsMergesToTheSameReport() {
    Random random = new Random(6);
    for (int round = 0; round < 30; round++) {
      Object[] values =
          random
              .longs(1 + random.nextInt(60), -20, 20)
              .mapToObj(
                  n -> n % 7 == 0 ? null : n % 5 == 0 ? "t" + n : (Object) BigDecimal.valueOf(n, 1))
              .toArray();
      int cut = random.nextInt(values.length);
      Profile late = column(Arrays.copyOfRange(values, cut, values.length));
      Profile all = new Profile(ADVANCED);
      all.mergeColumn("x", late.columnBytes("x"));
      all.mergeHead(late.headBytes());
      all.merge(column(Arrays.copyOf(values, cut)));
      assertThat(all.report(ProfileLevel.INTERMEDIATE))
          .isEqualTo(column(values).report(ProfileLevel.INTERMEDIATE));
    }
  }

  @Test
  void findsTheExtremesOfTextByWhatItSpellsOrNotAtAll() {
    assertThat(x(column("9", "100", "t.b.d.", "#N/A")))
        .extracting("min", "max")
        .containsExactly("9", "100");
    assertThat(x(column("$1,200.00", "$9.50")))
        .extracting("min", "max")
        .containsExactly("$9.50", "$1,200.00");
    assertThat(x(column("10.0.0.200", "10.0.0.9")).max()).isEqualTo("10.0.0.200");
    assertThat(x(column("6,718", "776")).max()).isNull();
    assertThat(x(column("01/02/2026", "03/01/2025")).max()).isNull();
    assertThat(x(column("JFK", "369", "04G")))
        .extracting("min", "max")
        .containsExactly("04G", "JFK");
  }

  @Test
  void refusesAStoredProfileOfAnotherFormat() {
    assertThatThrownBy(() -> Profile.fromBytes(new byte[] {9})).hasMessageContaining("format 9");
  }
}
