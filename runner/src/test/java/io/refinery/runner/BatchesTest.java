package io.refinery.runner;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.OutputFile;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.batch.SourceBatch;
import io.refinery.engine.plan.BatchRun;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random steps on random cells give the same bytes and rejects in batches as row by row. */
class BatchesTest {
  private static final List<String> WORDS =
      List.of(
          "bolt",
          "BOLT",
          "Bolt M4",
          "a long name of a part",
          "@[`{az",
          "Straße",
          "İı",
          "青葉",
          "x😀",
          "12",
          "1.10",
          "-x",
          "NA",
          "a,b",
          "a\tb",
          "a;b",
          "say \"hi\"",
          "two\nlines",
          "2026-01-31",
          "z".repeat(63),
          "z".repeat(64));
  private static final List<String> SPACES =
      List.of(
          "", "", "", " ", "  ", "\t", "\u00A0", "\u0085", "\u1680", "\u2003", "\u3000", "\u200B");
  private static final List<String> INTEGERS =
      List.of(
          "0",
          "1",
          "7",
          "-7",
          "12",
          "1000000000",
          "999999999999999999",
          "-9223372036854775808",
          " 5",
          "NA");
  private static final List<String> DECIMALS =
      List.of(
          "0.0",
          "-0.00",
          "1.10",
          "7",
          "-12.5",
          "0.0000000001",
          "99999999999999.999",
          "1.5e3",
          "NaN");
  private static final List<String> FIGURES =
      List.of(
          "1 245,21",
          "1.245,21",
          "1,245.21",
          "12,345,678",
          "1'000",
          "1,23,456",
          "007",
          "-12,5",
          "(5)",
          "3");

  private final Random random = new Random(21);

  @TempDir private Path folder;

  private record Result(Counts counts, List<RejectSink.Rejected> rejects, List<String> lines) {}

  @Test
  void batchesGiveWhatRowsGive() throws IOException {
    Path words =
        Files.writeString(
            folder.resolve("words.csv"), "key\n" + lines(12, () -> quoted(oneOf(WORDS))) + "7\n");
    long refinedInBatches = 0;
    long setAside = 0;
    try (DatasetFiles datasets = new DatasetFiles(Map.of("words", words), note -> {})) {
      for (int round = 0; round < 25; round++) {
        String ends =
            "name: random\nsource: {file: in.csv, delimiter: ',', quote: '\"', header: true, skip: 0, footer: 0%s}\n"
                .formatted(
                    oneOf("", "", "", ", nulls: ['7']", ", columns: {n: integer, a: string}"));
        Path input =
            Files.writeString(folder.resolve("in.csv"), "a,b,n,d,f,day\n" + lines(120, this::line));
        try (RowSource source = FileFormats.read(input, Flow.parse(ends).source(0).options())) {
          for (int flows = 0; flows < 15; flows++) {
            String steps = "steps:\n" + lines(1 + random.nextInt(4), () -> "  - " + step());
            Plan plan;
            try {
              plan =
                  Plan.compile(
                      Flow.parse(ends + steps), source.rowSchema(), Environment.bounded(datasets));
            } catch (Refusal unfit) {
              continue;
            }
            RowSource.Part part = source.parts().get(0);
            // Delimited text is written in parts only where the header is known at the start.
            Format format =
                plan.rowSchema().extent() == RowSchema.Extent.NAMED
                    ? oneOf(List.of(Format.CSV, Format.CSV, Format.TSV, Format.JSONL))
                    : Format.JSONL;
            assertThat(run(plan, source, part, format))
                .as("%s%s", ends, steps)
                .isEqualTo(run(plan, source, withoutBatches(part), format));
            for (SourceBatch batch : requireNonNull(part.batches())) {
              BatchRun run = new BatchRun(plan, 0, batch);
              long live = IntStream.range(0, batch.size()).filter(run.rows()::isLive).count();
              refinedInBatches += run.deliveries() == null ? 0 : live;
              setAside +=
                  IntStream.range(0, batch.size())
                      .filter(
                          row ->
                              !run.rows().isLive(row)
                                  && !run.rows().isFiltered(row)
                                  && run.rows().stepsPassed(row) > 0)
                      .count();
            }
          }
        }
      }
    }
    assertThat(refinedInBatches).isGreaterThan(3_000);
    assertThat(setAside).isGreaterThan(300);
  }

  private Result run(Plan plan, RowSource source, RowSource.Part part, Format format)
      throws IOException {
    Path output = folder.resolve("out");
    List<RejectSink.Rejected> rejects = new ArrayList<>();
    try (RowSink sink =
        FileFormats.write(OutputFile.create(output), format, plan.rowSchema(), true)) {
      Counts counts =
          new PartRun(
                  plan,
                  RunSources.of(source),
                  row -> null,
                  List.of(requireNonNull(sink.portion())),
                  rejects::add,
                  () -> {})
              .through(0, part, new RunMeter())
              .finish();
      sink.finish();
      sink.commit();
      return new Result(counts, rejects, Files.readAllLines(output));
    }
  }

  private static RowSource.Part withoutBatches(RowSource.Part part) {
    return new RowSource.Part() {
      @Override
      public long firstRow() {
        return part.firstRow();
      }

      @Override
      public RowCursor open() {
        return part.open();
      }
    };
  }

  private String step() {
    String text = oneOf("a", "b", "f", "[a, b]", "[b, n]");
    String any = oneOf("a", "n", "d", "f", "f", "day");
    return switch (random.nextInt(14)) {
      case 0 -> "{op: trim, column: %s, side: %s}".formatted(text, oneOf("both", "start", "end"));
      case 1 ->
          "{op: change_case, column: %s, to: %s}".formatted(text, oneOf("upper", "lower", "title"));
      case 2 -> "{op: collapse_spaces, column: %s}".formatted(text);
      case 3 ->
          "{op: fill_missing, column: %s, value: %s}"
              .formatted(any, oneOf("5", "2.50", "'x,y'", "''"));
      case 4, 5, 6 ->
          "{op: convert, column: %s, to: %s%s%s}"
              .formatted(
                  any,
                  oneOf("integer", "decimal"),
                  oneOf("", ", decimal_mark: ','", ", decimal_mark: '.'"),
                  oneOf("", ", on_error: clear"));
      case 7, 8 -> "{op: filter, %s: \"%s\"}".formatted(oneOf("keep", "drop"), condition(2));
      case 9, 10 ->
          "{op: formula, column: %s, expression: \"%s\"}"
              .formatted(
                  oneOf("x", "x", "n", "[d, y]"),
                  oneOf(number(2), number(2), condition(1), "a", "null", "'é'", "row()"));
      case 11, 12 ->
          "{op: validate, column: %s, dataset: words, key: key, ignore_case: %s, allow_null: %s, invalid: %s}"
              .formatted(
                  oneOf("a", "[a, b]", "n", "d"),
                  random.nextBoolean(),
                  random.nextBoolean(),
                  oneOf("reject", "drop"));
      default ->
          oneOf(
              "{op: drop, column: b}",
              "{op: select, columns: [f, d, a, n]}",
              "{op: drop, columns: [b, n, d, f, day]}",
              "{op: rename, column: day, to: since}",
              "{op: copy, column: d, into: e}");
    };
  }

  private String number(int depth) {
    return depth == 0 || random.nextInt(3) == 0
        ? oneOf("n", "n", "d", "d", "7", "-1.10", "1000000000")
        : "(%s %s %s)".formatted(number(depth - 1), oneOf("+", "-", "*", "*"), number(depth - 1));
  }

  private String condition(int depth) {
    return switch (random.nextInt(depth == 0 ? 5 : 7)) {
      case 0, 1 -> number(1) + oneOf(" == ", " != ", " < ", " <= ", " > ", " >= ") + number(1);
      case 2 ->
          oneOf("a", "b")
              + oneOf(" == ", " != ")
              + oneOf("'bolt'", "'青葉'", "''", "'2026-01-31'", "b", "null");
      case 3 -> oneOf("n == null", "d != null", "d between 0 and n");
      case 4 -> oneOf("a in ('bolt', '12')", "n in (7, 1.0, null)");
      case 5 -> "not (%s)".formatted(condition(depth - 1));
      default ->
          "(%s) %s (%s)".formatted(condition(depth - 1), oneOf("and", "or"), condition(depth - 1));
    };
  }

  private String line() {
    String cells =
        Stream.of(word(), word(), oneOf(INTEGERS), oneOf(DECIMALS), figure(), "2026-01-31")
            .map(cell -> random.nextInt(10) == 0 ? "" : quoted(cell))
            .collect(Collectors.joining(","));
    return random.nextInt(50) == 0 ? cells + ",one too many" : cells;
  }

  private String word() {
    String word = random.nextInt(15) == 0 ? "" : oneOf(WORDS);
    return random.nextBoolean() ? word : oneOf(SPACES) + word + oneOf(SPACES);
  }

  private String figure() {
    StringBuilder figure = new StringBuilder(oneOf(FIGURES));
    if (random.nextBoolean()) {
      int at = random.nextInt(figure.length());
      figure.replace(at, at + random.nextInt(2), oneOf("", "0", "5", ",", ".", " ", "-", "'"));
    }
    return figure.toString();
  }

  private String quoted(String cell) {
    boolean bare = cell.matches("[^,\"\n]+") && random.nextInt(400) > 0;
    return bare ? cell : '"' + cell.replace("\"", "\"\"") + '"';
  }

  private static String lines(int count, Supplier<String> line) {
    return Stream.generate(line).limit(count).collect(Collectors.joining("\n", "", "\n"));
  }

  private String oneOf(String... choices) {
    return oneOf(List.of(choices));
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
