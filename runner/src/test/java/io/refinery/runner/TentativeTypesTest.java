package io.refinery.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.ReadOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A large file is typed while it is refined. One in UTF-16 is typed first, and shows what is right.
 */
class TentativeTypesTest {
  private static final String NOTE = "z".repeat(400);
  private static final String JOIN = "{op: formula, column: more, expression: code + code}";

  @TempDir private Path folder;

  static Stream<Arguments> lateLines() {
    return Stream.of(
        arguments("7,8,,nothing new", JOIN, true),
        arguments("7,8,,short,long\n# a comment\nn,code,rare,note", JOIN, true),
        arguments("7,8.5,,a fraction", "{op: formula, column: half, expression: code / 2}", false),
        arguments("7,007,,a code", "{op: formula, column: copy, expression: code}", false),
        arguments("7,8,2026-01-31,a first value", "{op: trim, column: note}", false),
        arguments("7,x,,refused only in the end", JOIN, false),
        arguments("7,x,,refused only at first", "{op: filter, drop: code == 'x'}", false),
        arguments(
            "7,0.5,,stops at a row",
            "{op: formula, column: q, expression: n / code, on_error: fail}",
            false),
        arguments("\nother,table\n1,2\n3,4\n", JOIN, false));
  }

  @ParameterizedTest
  @MethodSource("lateLines")
  void resultIsThatOfTypingFirst(String late, String step, boolean holds) throws IOException {
    String text = "\uFEFF" + fileWith(late);

    Path input = Files.writeString(folder.resolve("in.csv"), text, UTF_8);
    try (RowSource source =
        FileFormats.readTentatively(InputFile.open(input), null, ReadOptions.DEFAULTS)) {
      assertThat(source.isTentative()).isTrue();
      assertThat(source.confirm()).isEqualTo(holds);
    }
    List<String> inOnePass = run(step, folder.resolve("out.jsonl"));
    Files.writeString(input, text, UTF_16LE);

    assertThat(inOnePass).isEqualTo(run(step, folder.resolve("out.jsonl")));
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .isSubsetOf("in.csv", "rejects.jsonl");
    }
  }

  @Test
  void lateAccentsStillDecideTheEncoding() throws IOException {
    Files.writeString(folder.resolve("in.csv"), fileWith("7,8,,Müller"), ISO_8859_1);

    assertThat(run("{op: filter, keep: note == 'Müller'}", folder.resolve("out.csv")))
        .anyMatch(note -> note.contains("is read as windows-1252"))
        .contains("n,code,rare,note\n7,8,,Müller\n");
  }

  @Test
  void pipeGetsOnlyRowsOfTheRightTypes() throws Exception {
    Files.writeString(folder.resolve("in.csv"), fileWith("7,007,,a code"));
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    CompletableFuture<List<String>> lines =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                return Files.readAllLines(pipe);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });

    run("{op: select, column: code}", pipe);

    assertThat(lines.get()).hasSize(5_501).allMatch(line -> line.startsWith("{\"code\":\""));
  }

  private static String fileWith(String late) {
    StringBuilder text = new StringBuilder("n,code,rare,note\n");
    for (int n = 0; n < 5_500; n++) {
      text.append(n == 5_000 ? late + "\n" : "").append(n + "," + n % 90 + ",," + NOTE + "\n");
    }
    return text.toString();
  }

  /** All that the user sees of a run, with a long output as its hash. */
  private List<String> run(String step, Path output) throws IOException {
    Flow flow = Flow.parse("name: late\nsource: {file: in.csv}\nsteps: [" + step + "]\n");
    Path rejects = folder.resolve("rejects.jsonl");
    List<String> seen = new ArrayList<>();
    try {
      FileRun.Report report =
          new FileRun(
                  flow,
                  folder.resolve("flow.yaml"),
                  null,
                  output,
                  rejects,
                  Map.of(),
                  Connections.in(Map.of()))
              .execute(seen::add, note -> seen.add(note.toString()));
      seen.add(report.counts() + Files.readString(rejects));
    } catch (Refusal | DataRefusal | DataFailure e) {
      seen.add(e.toString());
    }
    if (Files.isRegularFile(output)) {
      String rows = Files.readString(output);
      seen.add(rows.length() > 100 ? "hash " + rows.hashCode() : rows);
      Files.delete(output);
    }
    return seen;
  }
}
