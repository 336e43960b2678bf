package io.refinery.connectors;

import static io.refinery.connectors.Written.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.OutputFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Bytes;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet"})
  void readsBackRowsOfAnyTypeAndNesting(String name) {
    Random random = new Random(5);
    for (int round = 0; round < 60; round++) {
      Supplier<Object> objects = objects(random, 3);
      List<Map<String, Object>> rows =
          Stream.generate(() -> object("Größe in €", objects.get(), "n", random.nextLong()))
              .limit(1 + random.nextInt(30))
              .toList();
      Path file = Written.write(folder.resolve(name), rows);

      assertThat(Written.values(file)).as("round " + round).isEqualTo(rows);
      assertThat(Written.values(Written.copy(file, folder.resolve("copy.parquet"))))
          .isEqualTo(rows);
      assertThat(Written.values(Written.copy(file, folder.resolve("copy.avro")))).isEqualTo(rows);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet"})
  void takesTypesAndScalesFromTheLastRowToo(String name) {
    List<Map<String, Object>> rows =
        new ArrayList<>(Collections.nCopies(3_000, object("price", 2L, "odd", 1L)));
    BigDecimal third = BigDecimal.ONE.divide(new BigDecimal(3), MathContext.DECIMAL128);
    rows.add(object("price", third, "odd", "n/a", "late", LocalDate.of(2026, 1, 31)));

    List<Map<String, Object>> read = Written.values(Written.write(folder.resolve(name), rows));

    assertThat(read.get(0))
        .isEqualTo(object("price", new BigDecimal(2).setScale(34), "odd", 1L, "late", null));
    assertThat(read.get(3_000)).isEqualTo(rows.get(3_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet"})
  void losesNothingThatTheFormatHasNoTypeFor(String name) {
    Map<String, Object> wide = new LinkedHashMap<>();
    IntStream.range(0, 300).forEach(i -> wide.put("k" + i, List.of((long) i)));
    BigDecimal huge = new BigDecimal("1" + "0".repeat(90) + ".5");
    Map<String, Object> row =
        object(
            "empty",
            Map.of(),
            "wide",
            wide,
            "mixed",
            List.of(1L, "a", List.of(true)),
            "huge",
            huge,
            "none",
            null);
    Instant fine = Instant.parse("9999-12-31T23:59:59.999999999Z");

    assertThat(Written.values(Written.write(folder.resolve(name), List.of(row))))
        .containsExactly(row);
    assertThat(Written.values(Written.write(folder.resolve(name), List.of(object("at", fine)))))
        .containsExactly(object("at", fine.toString()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet"})
  void keepsTypesDescriptionsAndMeaningsWithoutAnyRow(String name) {
    Column mail = new Column("E-Mail", Type.STRING, "email", "Where bills go", null);
    RowSchema rowSchema =
        new RowSchema(List.of(mail, new Column("due", Type.DATE)), RowSchema.Extent.NAMED);
    Path file = folder.resolve(name);
    Written.write(file, Written.sink(file, rowSchema), List.of());

    assertThat(Written.rowSchema(file).columns())
        .containsExactly(mail.carrying("E-Mail"), new Column("due", Type.DATE).carrying("due"));
    assertThat(Written.values(file)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "PARQUET"})
  void rejectsOnlyTheRowThatMissesAFixedSchema(Format format) {
    Schema schema =
        AvroTypes.parser()
            .parse(
                """
            {"type": "record", "name": "node", "fields": [
              {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}},
              {"name": "state", "type": ["string", "null"], "default": "new"},
              {"name": "id", "type": ["null", "long", "string"]},
              {"name": "next", "type": ["null", "node"]}]}""");
    Path file = folder.resolve("fixed");
    RowSink sink = FileFormats.write(OutputFile.create(file), format, schema);
    Map<String, Object> next =
        object("price", new BigDecimal("2.25"), "state", "x", "id", null, "next", null);

    assertThat(sink.write(Written.row(object("price", new BigDecimal("1.234")))).reason())
        .contains("\"price\"", "more decimal places");
    Written.write(
        file,
        sink,
        List.of(
            Written.row(
                object("price", new BigDecimal("1.5"), "state", null, "id", "a", "next", next)),
            Written.row(next)));
    assertThat(Written.values(file))
        .containsExactly(
            object("price", new BigDecimal("1.50"), "state", null, "id", "a", "next", next), next);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet", "rows.xlsx"})
  void rejectsHalfACharacterWhenItIsWritten(String name) {
    try (RowSink sink = Written.sink(folder.resolve(name), RowSchema.UNKNOWN)) {
      assertThat(sink.write(Written.row(object("a", List.of("\uD83D")))).reason())
          .contains("half a character");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet"})
  void appliesTheOptionsThatInferTypes(String name) {
    Path file = Written.write(folder.resolve(name), List.of(object("a", "7", "b", "-")));

    assertThat(Read.of(file, "").rows()).containsExactly("{\"a\":\"7\",\"b\":\"-\"}");
    assertThat(Read.of(file, "types: infer, nulls: ['-']").rows())
        .containsExactly("{\"a\":7,\"b\":null}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet", "rows.xlsx", "rows.csv.gz"})
  void refusesInOneLineAFileThatIsCutOff(String name) throws IOException {
    byte[] whole = Files.readAllBytes(sample(name));
    for (int length = whole.length - 1; length > whole.length * 2 / 3; length -= 13) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> Read.of(folder.resolve(name), cut, ""))
          .isInstanceOf(DataRefusal.class)
          .hasMessageMatching(".*" + name + ": .*cut off.*");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet", "rows.xlsx", "rows.csv.gz"})
  void answersDamageWithRowsOrARefusal(String name) throws IOException {
    byte[] whole = Files.readAllBytes(sample(name));
    Random random = new Random(3);
    int refused = 0;
    for (int round = 0; round < 150; round++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(whole.length)] ^= (byte) (1 + random.nextInt(255));
      try {
        Read.of(folder.resolve(name), damaged, "");
      } catch (DataRefusal refusal) {
        assertThat(refusal).hasMessageMatching(".*" + name + ": .*");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(40);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.avro", "rows.parquet", "rows.xlsx", "rows.csv.gz", "rows.jsonl.gz"})
  void knowsAFileByItsContent(String name) throws IOException {
    Path file = sample(name);

    assertThat(Written.values(Files.copy(file, folder.resolve("download"))))
        .hasSize(200)
        .isEqualTo(Written.values(file));
  }

  private Path sample(String name) {
    Random random = new Random(1);
    return Written.write(
        folder.resolve(name),
        Stream.generate(
                () -> object("id", (long) random.nextInt(), "name", "n" + random.nextInt(9)))
            .limit(200)
            .toList());
  }

  /** Values of one random type, some of them null. */
  private static Supplier<Object> values(Random random, int depth) {
    int scale = random.nextInt(12);
    int bits = 1 + random.nextInt(200);
    Supplier<Object> present =
        switch (random.nextInt(depth == 0 ? 9 : 15)) {
          case 0 -> () -> "Zoë 😀\n".repeat(random.nextInt(3));
          case 1 -> random::nextBoolean;
          case 2 -> random::nextLong;
          case 3 ->
              () ->
                  new BigDecimal(
                      new BigInteger(bits, random)
                          .subtract(BigInteger.TEN)
                          .multiply(BigInteger.TEN)
                          .add(BigInteger.ONE),
                      scale);
          case 4 -> () -> Double.longBitsToDouble(random.nextLong());
          case 5 -> () -> LocalDate.ofEpochDay(random.nextInt(2_000_000) - 700_000);
          case 6 -> () -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1_000);
          case 7 ->
              () ->
                  Instant.ofEpochSecond(
                      random.nextInt(), random.nextInt(1_000_000) * (scale < 6 ? 1_000L : 1L));
          case 8 -> () -> new Bytes(new BigInteger(bits, random).toByteArray());
          case 9, 10, 11 -> lists(random, values(random, depth - 1));
          default -> objects(random, depth - 1);
        };
    return () -> random.nextInt(5) == 0 ? null : present.get();
  }

  private static Supplier<Object> lists(Random random, Supplier<Object> items) {
    return () -> Stream.generate(items).limit(random.nextInt(4)).toList();
  }

  private static Supplier<Object> objects(Random random, int depth) {
    Supplier<Object> first = values(random, depth);
    Supplier<Object> second = values(random, depth);
    return () -> object("a.b", first.get(), "1", second.get());
  }
}
