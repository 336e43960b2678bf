package io.refinery.engine.profile;

import static io.refinery.contracts.report.ProfileLevel.ADVANCED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.tuple.arrayofdoubles.ArrayOfDoublesSketches;
import org.apache.datasketches.tuple.arrayofdoubles.ArrayOfDoublesUpdatableSketchBuilder;
import org.junit.jupiter.api.Test;

/** Holds each short cut on bytes and batches to the plain way of doing the same. */
class QuickCountingTest {
  private final Random random = new Random(21);

  /** Of any number of bits. */
  private long anyLong() {
    return random.nextLong() >> random.nextInt(Long.SIZE);
  }

  private BigDecimal anyDecimal() {
    return BigDecimal.valueOf(anyLong() % 1_000_000_000_000_000_000L, random.nextInt(19));
  }

  private String anyText() {
    int length = random.nextInt(50) == 0 ? 1_015 + random.nextInt(15) : random.nextInt(40);
    int[] letters = (random.nextBoolean() ? "ab" : "ab \0\"é青😀").codePoints().toArray();
    return new String(
        random.ints(length, 0, letters.length).map(i -> letters[i]).toArray(), 0, length);
  }

  private static byte[] plainKey(Object value) {
    ByteSink key = new ByteSink(8);
    ValueKey.write(value, Values.typeOf(value), key);
    return key.toArray();
  }

  @Test
  void aKeyMadeFromPartsIsTheStoredKeyWithItsHashAndPosition() {
    KeyList keys = new KeyList();
    for (int round = 0; round < 3_000; round++) {
      long whole = round < 2 ? Long.MAX_VALUE + round : anyLong();
      BigDecimal decimal = anyDecimal();
      LocalDate date = LocalDate.ofEpochDay(anyLong() % 3_000_000);
      Instant instant =
          Instant.ofEpochSecond(anyLong() % (1L << 40), Math.floorMod(anyLong(), 1_000_000_000));
      String text = anyText();
      byte[] utf8 = ("x" + text + "y".repeat(round % 9)).getBytes(UTF_8);

      keys.clear();
      ValueKey.addNumber(ValueKey.INTEGER, whole, keys);
      ValueKey.addDecimal(decimal.unscaledValue().longValue(), decimal.scale(), keys);
      ValueKey.addNumber(ValueKey.DATE, date.toEpochDay(), keys);
      ValueKey.addTimestamp(instant.getEpochSecond(), instant.getNano(), keys);
      ValueKey.addText(utf8, 1, utf8.length - round % 9, keys);

      List<Object> values = List.of(whole, decimal, date, instant, text);
      KeyReader reader = new KeyReader(keys);
      for (int i = 0, entry = 0; i < values.size(); i++, entry = keys.next(entry)) {
        Object value = values.get(i);
        byte[] key = plainKey(value);
        assertThat(keys.key(entry)).as("%s", value).isEqualTo(key);
        assertThat(keys.hashes()[i]).isEqualTo(ValueKey.hash(key, 0, key.length));
        if (!(value instanceof String)) {
          assertThat(reader.read(entry)).isEqualTo(Kind.of(Values.typeOf(value)));
          assertThat(reader.position()).isEqualTo(Kind.position(value));
        }
      }
    }
  }

  @Test
  void jsonCountedOnItsBytesIsStoredAsItsDecodedValuesAre() {
    List<String> odd =
        List.of("null", "true", "false", "-0", "-0.0", "1e3", "1.50", "{\"b\":1}", "[1,\"x\"]");
    JsonRowReader reader = new JsonRowReader();
    Profile quick = new Profile(ADVANCED);
    Profile plain = new Profile(ADVANCED);
    for (int row = 0; row < 3_000; row++) {
      String json =
          "{\"t\":%s,\"n\":%d,\"a\":%s,\"a.b\":%s,\"z\":%s}"
              .formatted(
                  Json.write(anyText()),
                  anyLong(),
                  odd.get(random.nextInt(odd.size())),
                  anyDecimal().toPlainString(),
                  Json.write(anyText()));
      Fields fields = (Fields) reader.read(json.getBytes(UTF_8));
      Origin origin = new Origin.Numbered(row);
      if (row % 2 == 0) {
        quick.add(fields);
      } else {
        quick.add(new Row(fields, origin));
      }
      plain.add(
          Row.of(fields.shape(), IntStream.range(0, 5).mapToObj(fields::value).toList(), origin));
    }
    assertThat(quick.toBytes()).isEqualTo(plain.toBytes());
  }

  private ColumnProfile sketched(List<?> values) {
    Profile profile = new Profile(ADVANCED);
    profile.expect(List.of("x"));
    profile.statistics("x").sketch();
    profile.merge(ProfileTest.column(values.subList(0, values.size() / 2).toArray()));
    Profile rest = ProfileTest.column(values.subList(values.size() / 2, values.size()).toArray());
    rest.statistics("x").sketch();
    profile.merge(rest.toBytes());
    return profile.report(ADVANCED).column("x");
  }

  @Test
  void sumsAndExtremesOfBatchesAreThoseOfTheValues() {
    List<Number> numbers = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      Number number = random.nextBoolean() ? (Number) anyLong() : anyDecimal();
      numbers.addAll(Collections.nCopies(1 + random.nextInt(3), number));
    }
    // No double tells these apart.
    numbers.addAll(List.of(Long.MAX_VALUE - 1, Long.MAX_VALUE, Long.MAX_VALUE - 2));
    BigDecimal n = BigDecimal.valueOf(numbers.size());
    BigDecimal sum = numbers.stream().map(Numbers::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal squares =
        numbers.stream()
            .map(each -> Numbers.exact(each).pow(2))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal variance =
        squares
            .multiply(n)
            .subtract(sum.pow(2))
            .divide(n.multiply(n.subtract(BigDecimal.ONE)), MathContext.DECIMAL128);

    assertThat(sketched(numbers))
        .extracting("mean", "variance", "min", "max")
        .containsExactly(
            sum.divide(n, MathContext.DECIMAL128).doubleValue(),
            variance.doubleValue(),
            Collections.min(numbers, Order::compare),
            Long.MAX_VALUE);
  }

  @Test
  void lengthsAndExtremesOfTextsAreThoseOfTheValues() {
    for (int round = 0; round < 300; round++) {
      List<String> texts =
          Stream.generate(this::anyText).filter(t -> t.length() < 99).limit(6).toList();
      KeyList keys = new KeyList();
      texts.stream()
          .map(QuickCountingTest::plainKey)
          .forEach(key -> keys.add(key, 0, key.length, 1));
      Totals totals = new Totals();
      totals.add(keys, kind -> null);

      var lengths = texts.stream().mapToLong(t -> t.codePoints().count()).summaryStatistics();
      long empty = texts.stream().filter(String::isEmpty).count();
      assertThat(totals.lengths())
          .isEqualTo(
              new ColumnProfile.TextLengths(
                  lengths.getMin(), lengths.getMax(), lengths.getAverage(), empty));
      assertThat(totals.min(Kind.TEXT)).isEqualTo(Collections.min(texts, Order::compare));
      assertThat(totals.max(Kind.TEXT)).isEqualTo(Collections.max(texts, Order::compare));
    }
  }

  @Test
  void distinctValuesAreSketchedAsTheLibraryAloneWouldSketchThem() {
    ColumnStatistics column = new ColumnStatistics();
    Sketches sketches = column.sketch();
    Union plainCount = new Union(16);
    var plainSample = new ArrayOfDoublesUpdatableSketchBuilder().setNominalEntries(2_048).build();
    for (int i = 0; i < 60_000; i++) {
      long value = random.nextInt(i % 2 == 0 ? 500 : 90_000);
      ValueKey.addNumber(ValueKey.INTEGER, value, column.batch());
      column.added(Type.INTEGER);
      byte[] key = plainKey(value);
      plainCount.update(ValueKey.hash(key, 0, key.length));
      plainSample.update(ValueKey.hash(key, 0, key.length), new double[] {1});
    }
    ByteSink stored = new ByteSink(8);
    column.sketch().write(stored);
    ByteSource in = new ByteSource(stored.toArray());
    Totals.read(in);
    assertThat(in.number()).isEqualTo(60_000);
    in.number();

    HllSketch count = HllSketch.heapify(in.block());
    assertThat(count.getEstimate()).isCloseTo(plainCount.getCompositeEstimate(), within(1e-6));
    // Stored sketches were made by the library alone, and a value in both must count once.
    plainCount.update(count);
    assertThat(Math.round(plainCount.getEstimate())).isEqualTo(sketches.distinct());
    plainSample.trim();
    assertThat(counts(ArrayOfDoublesSketches.heapifySketch(Memory.wrap(in.block())).getValues()))
        .isEqualTo(counts(plainSample.getValues()));
  }

  private static double[] counts(double[][] values) {
    return Stream.of(values).mapToDouble(each -> each[0]).sorted().toArray();
  }

  private List<IntToDoubleFunction> distributions() {
    return List.of(
        i -> i,
        i -> -i,
        i -> random.nextGaussian(),
        i -> random.nextInt(3_000),
        i -> i % 4_096 * (i % 8 == 0 ? -1 : 1),
        i -> i % 1_000 == 0 ? 0 : 1.7e9 + random.nextDouble(),
        i -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(-1_000, 1_000)));
  }

  @Test
  void blocksAreSortedAsTheJdkSortsThem() {
    for (IntToDoubleFunction each : distributions()) {
      double[] numbers = IntStream.range(1, 4_097).mapToDouble(each).toArray();
      double[] sorted = numbers.clone();
      Arrays.sort(sorted);
      RadixSort.sort(numbers);
      assertThat(Arrays.stream(numbers).map(n -> n + 0.0).toArray())
          .isEqualTo(Arrays.stream(sorted).map(n -> n + 0.0).toArray());
    }
  }

  /** The bound holds 99 times in 100 for the widest gap, and the sketch's coins have no seed. */
  @Test
  void ranksKeepTheirBound() {
    int misses = 0;
    for (IntToDoubleFunction each : distributions()) {
      for (int size : new int[] {4_096, 20_000, 150_000}) {
        double[] numbers = IntStream.range(0, size).mapToDouble(each).toArray();
        double[] weights = new double[size];
        Arrays.fill(weights, 1);
        Quantiles quantiles = new Quantiles();
        quantiles.add(numbers, weights, size);
        Ranks ranks = new Ranks(quantiles.points());
        assertThat(ranks.total()).isEqualTo(size);

        Arrays.sort(numbers);
        double widest = 0;
        for (int rank = 1; rank < size; rank += 37) {
          if (numbers[rank] > numbers[rank - 1]) {
            widest = Math.max(widest, Math.abs((double) ranks.below(numbers[rank]) - rank) / size);
          }
        }
        misses += widest > Quantiles.RANK_ERROR ? 1 : 0;
      }
    }
    assertThat(misses).isLessThanOrEqualTo(3);
  }

  @Test
  void aSeriesSketchesOnlyTheColumnsThatTheWholeWouldSketch() {
    ProfileSeries series = new ProfileSeries();
    JsonRowReader reader = new JsonRowReader();
    Profile whole = new Profile(ADVANCED);
    Profile piece = whole;
    for (int from = 0; from < 200_000; from += 20_000) {
      piece = new Profile(ADVANCED);
      series.prepare(piece);
      for (int i = from; i < from + 20_000; i++) {
        String json = "{\"within\":" + i % 100_000 + ",\"past\":" + i + "}";
        piece.add((Fields) reader.read(json.getBytes(UTF_8)));
      }
      series.add(piece);
      whole.merge(piece.toBytes());
    }
    assertThat(piece.statistics("past").exactCounts()).isNull();
    assertThat(whole.statistics("within").exactCounts().size()).isEqualTo(100_000);
    assertThat((double) whole.statistics("past").distribution().distinct())
        .isCloseTo(200_000, within(200_000 * DistinctCount.ERROR));
  }
}
