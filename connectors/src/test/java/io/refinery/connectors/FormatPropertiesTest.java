package io.refinery.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.OutputFile;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatPropertiesTest {
  private static final List<String> PIECES =
      List.of(
          "a", "Zoë", "😀", "7", "1.5", "NA", " ", ",", ";", "|", "\t", "\"", "\n", "\r", "\\", "{",
          "}", "[", "]", ":");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"CSV", "TSV", "JSON", "JSONL"})
  void readsBackTheRowsThatItWrote(Format format) {
    Random random = new Random(11);
    Path file = folder.resolve("rows." + format);
    for (int round = 0; round < 300; round++) {
      List<Column> columns =
          IntStream.range(0, 1 + random.nextInt(4))
              .mapToObj(i -> new Column("c" + text(random) + "c" + i, Type.STRING))
              .toList();
      RowSchema rowSchema =
          new RowSchema(columns, round % 2 == 0 ? RowSchema.Extent.NAMED : RowSchema.Extent.OPEN);
      List<Row> rows =
          Stream.generate(() -> row(rowSchema.shape(), random)).limit(random.nextInt(6)).toList();
      try (RowSink sink = FileFormats.write(OutputFile.create(file), format, rowSchema, true)) {
        rows.forEach(row -> assertThat(sink.write(row)).isNull());
        sink.finish();
        sink.commit();
      }

      // Among random signs, a first row can look like more of the header.
      assertThat(Read.of(file, "types: lock_all, header: true").rows())
          .as("round " + round)
          .isEqualTo(rows.stream().map(Row::toString).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"in.csv", "in.json", "in.jsonl"})
  void answersAnyBytesWithRowsOrAMessage(String name) {
    Random random = new Random(13);
    int answered = 0;
    for (int round = 0; round < 1_500; round++) {
      ByteSink bytes = new ByteSink(64);
      for (int piece = random.nextInt(20); piece > 0; piece--) {
        bytes.put(text(random).getBytes(UTF_8));
        if (random.nextInt(30) == 0) {
          bytes.put(random.nextInt(256));
        }
      }
      try {
        Read read =
            Read.of(
                folder.resolve(name), bytes.toArray(), round % 5 == 0 ? "encoding: utf-16" : "");
        assertThat(read.rows()).noneMatch(row -> row.contains("\uFFFD"));
        answered++;
      } catch (DataRefusal refusal) {
        assertThat(refusal).hasMessageContaining(name + ": ");
      }
    }
    assertThat(answered).isGreaterThan(500);
  }

  /** Delimited text has no way to write a row of only nulls, so one value is always there. */
  private static Row row(Shape shape, Random random) {
    int present = random.nextInt(shape.size());
    List<String> values =
        IntStream.range(0, shape.size())
            .mapToObj(i -> i != present && random.nextInt(4) == 0 ? null : text(random))
            .toList();
    return Row.of(shape, values, new Origin.Numbered(1));
  }

  private static String text(Random random) {
    return random
        .ints(random.nextInt(4), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
