package io.refinery.system.load;

import static io.refinery.system.harness.Servers.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Http;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of millions of rows, in a small heap. */
@Tag("long")
class LargeFilesIT {
  private static final long SHEET_ROWS = 1_048_575;

  /** A prime, so that its multiples scatter the numbers below any count and repeat none. */
  private static final long STRIDE = 2_654_435_761L;

  /** Estimates begin past 100,000 different values, which a tenth of these must have. */
  private static final long DIFFERENT = Math.max(1_100_000, Long.getLong("records", 10_000_000));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro", "csv.gz", "xlsx"})
  void aFormatGivesTheSameRowsBack(String ending) throws IOException {
    long rows = Long.getLong("records", 5_000_000);
    Path source =
        write(
            folder.resolve("rows.csv"),
            "id,zip,customer,price,day",
            ending.equals("xlsx") ? Math.min(rows, SHEET_ROWS) : rows,
            i ->
                "%d,%05d,customer %x,%d.%d5,%s"
                    .formatted(
                        i,
                        i % 99_991,
                        i * STRIDE % (1L << 32),
                        i % 977,
                        i % 10,
                        i % 11 == 0 ? "" : "2026-%02d-%02d".formatted(i % 12 + 1, i % 28 + 1)));

    convert("rows.csv", "between." + ending);
    convert("between." + ending, "back.csv");

    assertThat(Files.mismatch(source, folder.resolve("back.csv")))
        .as("first difference")
        .isEqualTo(-1);
  }

  @Test
  void aProfilesEstimatesAreCloseToTheTruth() throws IOException {
    // Each square comes once, in a shuffled order, and its root is its rank.
    write(
        folder.resolve("values.csv"),
        "square,code",
        DIFFERENT,
        i -> (long) Math.pow((double) (i * STRIDE % DIFFERENT), 2) + ",c" + Long.toHexString(i));

    String json =
        Built.withHeap(folder, System.getProperty("heap", "128m"))
            .local("profile", "values.csv", "--json")
            .lateResult();

    JsonNode columns = Http.json(json).path("columns");
    assertThat(columns).hasSize(2);
    for (JsonNode column : columns) {
      double error = Math.abs(column.path("distinct").asDouble() / DIFFERENT - 1);
      report("%s: the distinct count is %.2f%% off".formatted(column.path("name"), 100 * error));
      assertThat(error).isLessThanOrEqualTo(0.02);
      assertThat(column.path("approximate")).map(JsonNode::asText).contains("distinct");
    }
    JsonNode square = columns.get(0);
    Map.of("q1", 0.25, "median", 0.5, "q3", 0.75)
        .forEach(
            (figure, rank) -> {
              double error = Math.abs(Math.sqrt(square.path(figure).asDouble()) / DIFFERENT - rank);
              report("%s is %.2f%% of rank off".formatted(figure, 100 * error));
              assertThat(error).isLessThanOrEqualTo(0.01);
            });
    assertThat(List.of("values", "min", "max"))
        .map(figure -> square.path(figure).asLong(-1))
        .containsExactly(DIFFERENT, 0L, (DIFFERENT - 1) * (DIFFERENT - 1));
    assertThat(square.path("mean").asDouble())
        .isCloseTo((DIFFERENT - 1) * (2 * DIFFERENT - 1) / 6.0, withinPercentage(1e-13));
  }

  @Test
  void aStoredProfileDoesNotGrowWithItsRows() {
    Shape shape = Shape.of(List.of("number", "code"));
    Profile profile = new Profile(ProfileLevel.ADVANCED);
    int atATenth = 0;
    for (long row = 1; row <= DIFFERENT; row++) {
      List<Object> values = List.of(row * 7_919 % DIFFERENT + DIFFERENT, "c" + (row + DIFFERENT));
      profile.add(Row.of(shape, values, new Origin.Numbered(row)));
      if (row == DIFFERENT / 10) {
        atATenth = profile.toBytes().length;
      }
    }
    int atAll = profile.toBytes().length;
    report(
        "a profile takes %,d bytes at a tenth of the rows, %,d at all".formatted(atATenth, atAll));

    // Sketches fill and compact in turn, so their size wavers by a few kilobytes.
    assertThat(atAll).isLessThanOrEqualTo((int) (1.15 * atATenth));
  }

  static Path write(Path file, String header, long rows, LongFunction<String> row)
      throws IOException {
    try (Writer lines = Files.newBufferedWriter(file)) {
      lines.write(header + "\n");
      for (long i = 0; i < rows; i++) {
        lines.write(row.apply(i) + "\n");
      }
    }
    return file;
  }

  private void convert(String from, String to) throws IOException {
    Files.writeString(
        folder.resolve("flow.yaml"),
        "{name: convert, source: {file: %s}, targets: [{file: %s}]}".formatted(from, to));
    Built.withHeap(folder, System.getProperty("heap", "512m"))
        .local("run", "flow.yaml")
        .lateResult();
  }
}
