package io.refinery.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.registry.AvroWireSchema;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.typed.TypedRowReader;
import io.refinery.connectors.typed.TypedRowWriter;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.testing.Fixtures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

class StoredFormatsTest {
  private static final Pattern VERSION = Pattern.compile("\\bFORMAT(_VERSION)? = \\d");
  private static final Shape SHAPE = Shape.of(Stream.of("abcdefghijkl".split("", 12)).toList());
  private static final List<Object> OF_EVERY_TYPE =
      Arrays.asList(
          null,
          "Zoë",
          true,
          -7L,
          new BigDecimal("1.50"),
          0.1,
          LocalDate.of(2026, 1, 31),
          LocalTime.NOON,
          Instant.ofEpochSecond(1, 123_456_789),
          new Bytes(new byte[] {0, -1}),
          List.of(1L),
          Map.of("on", "x"));

  @Test
  @DisabledIfEnvironmentVariable(named = "REFINERY_FIXTURES", matches = "write")
  void everyClassThatVersionsAFormatIsListedWithAFixture() throws IOException {
    Path root = Fixtures.checkout();
    String page = Files.readString(root.resolve("docs/internals/stored-formats.md"));
    List<String> versioning = new ArrayList<>();
    try (Stream<Path> modules = Files.list(root)) {
      for (Path sources :
          modules.map(each -> each.resolve("src/main/java")).filter(Files::exists).toList()) {
        try (Stream<Path> files = Files.walk(sources)) {
          for (Path file : files.filter(each -> each.toString().endsWith(".java")).toList()) {
            if (VERSION.matcher(Files.readString(file)).find()) {
              versioning.add("`" + file.getFileName().toString().replace(".java", "`"));
            }
          }
        }
      }
    }

    assertThat(page).contains(versioning);
    assertThat(Pattern.compile("(?m)^\\| `([a-z-]+)`").matcher(page).results())
        .isNotEmpty()
        .allSatisfy(kind -> assertThat(Fixtures.of(kind.group(1), Map::of)).isNotEmpty());
  }

  @Test
  void aRowThatWaitsForASinkKeepsEveryType() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("sink-row", StoredFormatsTest::sinkRow)) {
      Fields row = (Fields) new TypedRowReader().read(fixture.get("row"));

      assertThat(row.shape().names()).isEqualTo(SHAPE.names());
      assertThat(IntStream.range(0, SHAPE.size()).mapToObj(row::value)).isEqualTo(OF_EVERY_TYPE);
    }
  }

  @Test
  void statisticsGiveTheirFiguresWhetherExactOrSketched() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("statistics", StoredFormatsTest::statistics)) {
      ProfileReport exact = Profile.fromBytes(fixture.get("exact")).report(ProfileLevel.ADVANCED);
      ColumnProfile sketched =
          Profile.fromBytes(fixture.get("sketched")).report(ProfileLevel.ADVANCED).columns().get(0);

      ProfileReport fresh = ofEveryType().report(ProfileLevel.ADVANCED);
      assertThat(exact).usingRecursiveComparison().ignoringFields("columns").isEqualTo(fresh);
      // Release 0.1 kept no statistics of a list's items.
      assertThat(exact.columns())
          .isEqualTo(
              fresh.columns().stream().filter(column -> !column.name().equals("k[*]")).toList());
      assertThat(sketched.approximate()).contains("distinct");
      assertThat(sketched.mean()).isEqualTo(999.5);
      assertThat(sketched.distinct()).isBetween(1_950L, 2_050L);
    }
  }

  @Test
  void theLocalRegistryStillHasItsSchemas(@TempDir Path folder) throws Exception {
    Schema schema = SchemaBuilder.record("Order").fields().requiredLong("id").endRecord();
    Callable<Map<String, byte[]>> writer =
        () -> {
          try (LocalRegistry registry = LocalRegistry.start(folder.resolve("new"), 0)) {
            new SchemaRegistry(registry.url()).register("orders-value", schema);
          }
          return Fixtures.pack(folder.resolve("new"));
        };
    for (Map<String, byte[]> fixture : Fixtures.of("local-registry", writer)) {
      try (LocalRegistry registry = LocalRegistry.start(Fixtures.unpack(fixture, folder), 0)) {
        assertThat(new SchemaRegistry(registry.url()).latest("orders-value").schema())
            .isEqualTo(new AvroWireSchema(schema));
      }
    }
  }

  private static Map<String, byte[]> sinkRow() {
    ByteSink bytes = new ByteSink(256);
    new TypedRowWriter().write(row(SHAPE, OF_EVERY_TYPE), bytes);
    return Map.of("row", bytes.toArray());
  }

  private static Map<String, byte[]> statistics() {
    Profile cramped = new Profile(ProfileLevel.BASIC, 1);
    Shape one = Shape.of(List.of("n"));
    cramped.merge(
        Profile.of(
            ProfileLevel.BASIC,
            LongStream.range(0, 2_000).mapToObj(n -> row(one, List.of(n))).toList()));
    return Map.of("exact", ofEveryType().toBytes(), "sketched", cramped.toBytes());
  }

  private static Profile ofEveryType() {
    return Profile.of(ProfileLevel.ADVANCED, Collections.nCopies(3, row(SHAPE, OF_EVERY_TYPE)));
  }

  private static Row row(Shape shape, List<Object> values) {
    return Row.of(shape, values, new Origin.Numbered(1));
  }
}
