package io.refinery.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.report.Counts;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A large file is read and refined in parts. One in UTF-16 cannot be, and shows what is right. */
class PartsTest {
  private static final String ROW_BY_ROW =
      "{op: formula, column: at, expression: row()}, {op: filter, drop: n % 7 == 0}, {op: convert, column: code, to: integer}";

  @TempDir private Path folder;

  private record Result(Counts counts, List<String> notes, String output, String rejects) {}

  private Result run(String text, Charset charset, String steps, String outputName)
      throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "\uFEFF" + text, charset);
    Path output = folder.resolve(outputName);
    Path rejects = folder.resolve("rejects.jsonl");
    Path copies =
        Files.writeString(
            folder.resolve("copies.csv"),
            "kind,filler\n" + ("many," + "x".repeat(999) + "\n").repeat(50));
    Flow flow = Flow.parse("name: parts\nsource: {file: in.csv}\nsteps: [" + steps + "]\n");
    List<String> notes = new ArrayList<>();
    Counts counts =
        new FileRun(
                flow,
                folder.resolve("flow.yaml"),
                input,
                output,
                rejects,
                Map.of("copies", copies),
                Connections.in(Map.of()))
            .execute(notes::add, problem -> {})
            .counts();
    return new Result(counts, notes, Files.readString(output), Files.readString(rejects));
  }

  private static String untidyFile(long seed) {
    Random random = new Random(seed);
    String end = seed % 2 == 0 ? "\n" : "\r\n";
    StringBuilder text = new StringBuilder("n,code,note" + end);
    for (int n = 0; text.length() < 4_500_000; n++) {
      // Most line breaks are in quotes, before what looks like a row, so that most guesses are
      // wrong.
      String note =
          random.nextInt(50) == 0
              ? "\"" + ("1,x,inside" + end).repeat(random.nextInt(seed < 3 ? 400 : 4)) + "\""
              : "Zoë " + "z".repeat(60);
      text.append(
              switch (n < 200 ? 9 : random.nextInt(400)) {
                case 0 -> "";
                case 1 -> ",,";
                case 2 -> n + ",short";
                case 3 -> n + ",bad," + note;
                default -> n + "," + random.nextInt(99) + "," + note;
              })
          .append(end);
    }
    return text + end + "Made by a report" + end;
  }

  @ParameterizedTest
  @CsvSource({"1, out.csv", "2, out.jsonl", "3, out.csv"})
  void partsGiveWhatReadingFromTheTopGives(long seed, String output) throws IOException {
    String text = untidyFile(seed);

    Result inParts = run(text, UTF_8, ROW_BY_ROW, output);
    try (RowSource source = FileFormats.read(folder.resolve("in.csv"), ReadOptions.DEFAULTS)) {
      assertThat(source.parts()).hasSizeGreaterThan(3);
    }
    Result whole = run(text, StandardCharsets.UTF_16LE, ROW_BY_ROW, output);

    assertThat(inParts.counts).isEqualTo(whole.counts);
    assertThat(inParts.counts.rejected()).isPositive();
    assertThat(inParts.notes)
        .isEqualTo(whole.notes)
        .anyMatch(note -> note.contains("Made by a report"));
    assertThat(inParts.equals(whole)).as("the same rows and rejects").isTrue();
  }

  @Test
  void partThatGrowsIsWrittenInItsTurn() throws IOException {
    String text =
        "n,kind,note\n"
            + IntStream.range(0, 3_000)
                .mapToObj(n -> n + (n % 15 == 0 ? ",many," : ",one,") + "y".repeat(999) + "\n")
                .collect(Collectors.joining());
    String steps = "{op: join, dataset: copies, keys: {kind: kind}}";

    assertThat(
            run(text, UTF_8, steps, "out.csv")
                .equals(run(text, StandardCharsets.UTF_16LE, steps, "out.csv")))
        .isTrue();
  }

  @Test
  void stopsAtTheFirstRowThatFails() {
    String text =
        "n,note\n"
            + IntStream.range(1, 4_000)
                .mapToObj(n -> (n >= 1_500 ? "x" : n) + "," + "y".repeat(999) + "\n")
                .collect(Collectors.joining());

    assertThatThrownBy(
            () ->
                run(
                    text,
                    UTF_8,
                    "{op: convert, column: n, to: integer, on_error: fail}",
                    "out.csv"))
        .hasMessageStartingWith("row 1500,");
    assertThat(folder.resolve("out.csv")).doesNotExist();
  }
}
