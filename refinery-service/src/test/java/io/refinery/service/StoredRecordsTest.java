package io.refinery.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.service.catalog.CatalogCodec;
import io.refinery.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

/** The Avro records of the catalog, the ledger, keyed state, the shuffle and profiles. */
class StoredRecordsTest {
  private static final String PACKAGE = "io.refinery.contracts.stored.";
  private static final ObjectMapper JSON = new ObjectMapper();

  private int filled;

  @Test
  void everyRecordThatAReleaseStoredKeepsItsValues() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("avro-records", this::samples)) {
      for (String name : fixture.keySet()) {
        if (!name.endsWith(" holds")) {
          SpecificRecord read =
              CatalogCodec.decode(fixture.get(name), type(name.split(" ", -1)[0]));
          assertHolds(
              name, JSON.readTree(read.toString()), JSON.readTree(fixture.get(name + " holds")));
        }
      }
    }
  }

  @Test
  void everyRecordAndEachBranchOfItsUnionsHasAFixture() throws Exception {
    List<Map<String, byte[]>> releases = Fixtures.of("avro-records", this::samples);
    Set<String> stored = releases.get(releases.size() - 1).keySet();
    assertThat(samples().keySet()).hasSizeGreaterThan(100).isSubsetOf(stored);
  }

  @Test
  void avrosOwnDecoderReadsAStoredRecord() throws Exception {
    for (String name : declaredRecords()) {
      Schema schema = SpecificData.get().getSchema(type(name));
      SpecificRecord sample = (SpecificRecord) fill(schema, 1);
      BinaryMessageDecoder<Object> avro = new BinaryMessageDecoder<>(GenericData.get(), schema);

      assertThat(avro.decode(CatalogCodec.encode(sample))).hasToString(sample.toString());
    }
  }

  /** Fields that were added since may hold anything. */
  private static void assertHolds(String place, JsonNode read, JsonNode written) {
    if (written.isObject()) {
      written.forEachEntry(
          (name, value) -> assertHolds(place + "." + name, read.path(name), value));
    } else if (written.isArray()) {
      assertThat(read.size()).as(place).isEqualTo(written.size());
      for (int item = 0; item < written.size(); item++) {
        assertHolds(place, read.get(item), written.get(item));
      }
    } else {
      assertThat(read).as(place).isEqualTo(written);
    }
  }

  private Map<String, byte[]> samples() throws Exception {
    Map<String, byte[]> samples = new TreeMap<>();
    for (String name : declaredRecords()) {
      Schema schema = SpecificData.get().getSchema(type(name));
      int branches =
          schema.getFields().stream()
              .mapToInt(field -> field.schema().isUnion() ? field.schema().getTypes().size() : 1)
              .max()
              .orElse(1);
      for (int branch = 0; branch < branches; branch++) {
        filled = 0;
        SpecificRecord sample = (SpecificRecord) fill(schema, branch);
        samples.put(name + " " + branch, CatalogCodec.encode(sample));
        samples.put(name + " " + branch + " holds", sample.toString().getBytes(UTF_8));
      }
    }
    return samples;
  }

  /** No two fields get the same value, so a change in their order shows. */
  private Object fill(Schema schema, int branch) {
    int number = ++filled;
    return switch (schema.getType()) {
      case RECORD -> {
        SpecificRecord record = (SpecificRecord) SpecificData.get().newRecord(null, schema);
        schema.getFields().forEach(field -> record.put(field.pos(), fill(field.schema(), branch)));
        yield record;
      }
      case UNION -> fill(schema.getTypes().get(branch % schema.getTypes().size()), branch);
      case ARRAY -> List.of(fill(schema.getElementType(), branch));
      case MAP -> Map.of("k" + number, fill(schema.getValueType(), branch));
      case STRING -> "é" + number;
      case BYTES -> ByteBuffer.wrap(("b" + number).getBytes(UTF_8));
      case INT -> number;
      case LONG -> 5_000_000_000L + number;
      case DOUBLE -> number + 0.5;
      case BOOLEAN -> number % 2 == 0;
      case ENUM -> {
        List<String> symbols = schema.getEnumSymbols();
        yield SpecificData.get().createEnum(symbols.get(number % symbols.size()), schema);
      }
      case NULL -> null;
      default -> throw new IllegalArgumentException("no sample yet of " + schema);
    };
  }

  private static List<String> declaredRecords() throws IOException {
    List<String> names = new ArrayList<>();
    try (Stream<Path> files = Files.list(Fixtures.checkout().resolve("contracts/src/main/avro"))) {
      for (Path file : files.toList()) {
        String text = Files.readString(file);
        String namespace = matches("@namespace\\(\"(.*)\"\\)", text).get(0) + ".";
        matches("(?m)^\\s*record (\\w+) \\{", text)
            .forEach(name -> names.add((namespace + name).substring(PACKAGE.length())));
      }
    }
    return names;
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }

  private static Class<? extends SpecificRecord> type(String name) throws ClassNotFoundException {
    return Class.forName(PACKAGE + name).asSubclass(SpecificRecord.class);
  }
}
