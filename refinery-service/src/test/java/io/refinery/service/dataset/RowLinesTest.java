package io.refinery.service.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Values;
import io.refinery.testing.Fixtures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowLinesTest {
  private static final List<Object> VALUES =
      List.of(
          "",
          "NA",
          "date:2026-01-31",
          "half \uD83D",
          "a\nb",
          true,
          Long.MIN_VALUE,
          7L,
          new BigDecimal("7"),
          new BigDecimal("1.50"),
          new BigDecimal("1E+3"),
          new BigDecimal("1E-9"),
          -0.0,
          0.1,
          1e300,
          Double.NaN,
          Double.NEGATIVE_INFINITY,
          LocalDate.of(2026, 1, 31),
          LocalTime.NOON,
          Instant.ofEpochSecond(1, 123_456_789),
          new Bytes(new byte[] {0, -1}),
          new Bytes(new byte[0]),
          List.of(1L, new BigDecimal("2.0")),
          Map.of("on", List.of(LocalDate.EPOCH, 1.5, "x")));

  @Test
  void aStoredPartKeepsItsValuesAndSpellings(@TempDir Path folder) throws Exception {
    RowSchema rowSchema =
        new RowSchema(List.of(new Column("a", Type.ANY)), RowSchema.Extent.COMPLETE);
    Callable<Map<String, byte[]>> writer =
        () -> {
          try (PartFile.Writer part = new PartFile.Writer(folder.resolve("part"))) {
            for (Object value : VALUES) {
              part.cell(0, value, "as typed");
              part.endRow(true);
            }
          }
          return Fixtures.pack(folder);
        };
    for (Map<String, byte[]> fixture : Fixtures.of("dataset-part", writer)) {
      List<Fields> rows = new ArrayList<>();
      PartFile.read(Fixtures.unpack(fixture, folder).resolve("part"), rowSchema, rows::add);

      assertThat(rows.stream().map(row -> row.value(0))).isEqualTo(VALUES);
      assertThat(rows).allMatch(row -> row.isText() && "as typed".equals(row.spelling(0)));
    }
  }

  @Test
  void everyRowComesBackByteForByte(@TempDir Path folder) throws IOException {
    List<Column> columns =
        Arrays.stream(Type.values()).map(type -> new Column(type.toString(), type)).toList();
    RowSchema rowSchema = new RowSchema(columns, RowSchema.Extent.COMPLETE);
    Random random = new Random(4);
    try (PartFile.Writer writer = new PartFile.Writer(folder.resolve("before"))) {
      for (int row = 0; row < 500; row++) {
        List<Column> present = new ArrayList<>(columns);
        Collections.shuffle(present, random);
        for (Column column : present.subList(0, random.nextInt(columns.size()))) {
          List<Object> fitting =
              VALUES.stream()
                  .filter(
                      value -> column.type() == Type.ANY || Values.typeOf(value) == column.type())
                  .toList();
          Object value =
              random.nextInt(5) == 0 ? null : fitting.get(random.nextInt(fitting.size()));
          writer.cell(columns.indexOf(column), value, random.nextInt(9) == 0 ? "N/A" : null);
        }
        writer.endRow(random.nextBoolean());
      }
    }
    RowLines lines = new RowLines(rowSchema, true);
    List<String> written = new ArrayList<>();
    PartFile.read(folder.resolve("before"), rowSchema, row -> written.add(lines.write(row)));

    try (PartFile.Writer writer = new PartFile.Writer(folder.resolve("after"))) {
      for (String line : written) {
        lines.read(line, writer);
      }
    }

    assertThat(folder.resolve("after")).hasSameBinaryContentAs(folder.resolve("before"));
  }
}
