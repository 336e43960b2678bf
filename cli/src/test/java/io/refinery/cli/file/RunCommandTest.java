package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.terminal.ExitStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  private static final String FROM_CSV = "source: {file: in.csv}\n";

  private Desk desk;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    desk.write("in.csv", "id,qty\n1,5\n2,five\n3,50\n");
  }

  @Test
  void routesRowsToTargetsAndAccountsForEachRecord() throws IOException {
    desk.write("in.csv", "id,qty\n1,5\n2,five\n3,50\n4\n5,0\n");
    String flow =
        """
        source: {file: in.csv, columns: {qty: integer}}
        targets:
          - {file: some.TSV, when: qty > 0, header: false}
          - {file: big.json, when: qty > 10}
        """;

    Desk.Result result = desk.run("run", flow, "--json");

    assertThat(result.out()).contains("{\"in\":5,\"out\":2,\"filtered\":1,\"rejected\":2}");
    assertThat(desk.read("some.TSV")).isEqualTo("1\t5\n3\t50\n");
    assertThat(desk.read("big.json")).isEqualTo("[\n{\"id\":3,\"qty\":50}\n]\n");
    assertThat(desk.read("some.TSV.rejects.jsonl"))
        .isEqualTo(
            """
            {"row":2,"step":"source","column":"qty","reason":"\\"five\\" is not an integer","record":"2,five","layout":{"delimiter":",","quote":"\\"","columns":{"id":"integer","qty":"integer"}}}
            {"row":4,"step":"source","column":null,"reason":"it has 1 cell, where the header has 2","record":"4"}
            """);
  }

  @Test
  void replacesATopicFlowsSourceAndTargets() throws IOException {
    String flow =
        "source: {topic: a, format: json, nulls: [five]}\ntargets: [{topic: b, when: qty > 9}]";

    Desk.Result result = desk.run("run", flow, "--input @in.csv --output @out.jsonl");

    assertThat(result.err()).contains("\"when\" is not used", "3 in, 3 out");
    assertThat(desk.read("out.jsonl")).contains("{\"id\":2,\"qty\":null}");
    assertThat(desk.run("run", flow, "--output @out.jsonl").err()).contains("--input");
    assertThat(desk.run("run", flow, "--input @in.csv").err()).contains("--output");
  }

  @Test
  void readsADatasetAsItsSource() throws IOException {
    desk.run("run", "source: {dataset: d}", "--dataset d=@in.csv --output @out.csv");

    assertThat(desk.read("out.csv")).isEqualTo(desk.read("in.csv"));
  }

  @Test
  void refusesADatasetWithAnUnreadableRow() throws IOException {
    desk.write("ids.csv", "id,x\n1,a\n2\n");
    String flow = FROM_CSV + "steps: [{op: validate, column: id, dataset: ids}]";

    Desk.Result result = desk.run("run", flow, "--dataset ids=@ids.csv --output @out.csv");

    assertThat(result.status()).isEqualTo(ExitStatus.REFUSED);
    assertThat(result.err()).contains("ids.csv: row 2");
  }

  @Test
  void removesTheRejectsOfAnEarlierRun() throws IOException {
    desk.run("run", "source: {file: in.csv, columns: {qty: integer}}", "--output @out.csv");
    assertThat(desk.files()).contains("out.csv.rejects.jsonl");

    desk.run("run", FROM_CSV, "--output @out.csv");

    assertThat(desk.files()).containsOnly("flow.yaml", "in.csv", "out.csv");
  }

  @Test
  void leavesEveryFileAsItWasWhenARowStopsTheRun() throws IOException {
    desk.write("out.csv", "earlier");
    String flow = FROM_CSV + "steps: [{op: convert, column: qty, to: integer, on_error: fail}]";

    Desk.Result result = desk.run("run", flow, "--output @out.csv --rejects @bad.jsonl");

    assertThat(result.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(result.err()).contains("row 2", "\"five\"");
    assertThat(desk.read("out.csv")).isEqualTo("earlier");
    assertThat(desk.files()).containsOnly("flow.yaml", "in.csv", "out.csv");
  }

  @ParameterizedTest
  @CsvSource({
    "--output @./in.csv, also the input",
    "--output @link.csv, also the input",
    "--output @hard.csv, also the input",
    "--output @out.csv --rejects @here/out.csv, also an output",
    "--output @out.csv --rejects @flow.yaml, also the flow",
    "--output @d.csv --dataset d=@here/d.csv, also the dataset d",
    "--output @out.csv --input @missing.csv, no such file",
    "--output @out.csv --input @here, would share files with the input",
    "--output @here, is a folder",
    "--output @missing/out.csv --rejects @bad.jsonl, no such file",
    "--output @out.doc, format of this output"
  })
  void refusesInOneLineAndWritesNothing(String arguments, String message) throws IOException {
    desk.write("in.csv", "a\n1\n");
    Path input = desk.folder().resolve("in.csv");
    Files.createSymbolicLink(input.resolveSibling("link.csv"), input);
    Files.createSymbolicLink(input.resolveSibling("here"), desk.folder());
    Files.createLink(input.resolveSibling("hard.csv"), input);

    Desk.Result result = desk.run("run", FROM_CSV, arguments);

    assertThat(result.status()).isEqualTo(ExitStatus.REFUSED);
    assertThat(result.err()).contains(message).hasLineCount(1);
    assertThat(desk.files()).containsOnly("flow.yaml", "in.csv", "link.csv", "here", "hard.csv");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void reportsAFullDisk() throws IOException {
    Desk.Result result = desk.run("run", FROM_CSV, "--output /dev/full --rejects /dev/null");

    assertThat(result.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(result.err()).contains("/dev/full could not be written");
  }

  @Test
  void givesALateFieldItsColumn() throws IOException {
    desk.write("in.jsonl", "{\"a\":1e5}\n{\"b\":\"\",\"A\":[1,2]}\n");

    desk.run("run", "source: {file: in.jsonl}", "--output @out.csv");

    assertThat(desk.read("out.csv")).isEqualTo("a,b,A\n1e5,,\n,\"\",\"[1,2]\"\n");
  }

  @Test
  void rejectsAJsonRecordAsItCame() throws IOException {
    desk.write("in.json", "[{\n  \"n\": \"x\",\n  \"big\": 1e5\n}]");

    desk.run("run", "source: {file: in.json, columns: {n: integer}}", "--output @out.csv");

    assertThat(desk.read("out.csv.rejects.jsonl"))
        .endsWith("\"record\":{\"n\": \"x\",\"big\": 1e5}}\n");
  }

  @Test
  void changesNothingWithAnEmptyFlow() throws IOException {
    Random random = new Random(3);
    List<String> cells =
        List.of(
            "1",
            "1.50",
            "007",
            "1e5",
            "NA",
            "",
            "\"\"",
            "TRUE",
            " x",
            "\"a,\"\"b\"\"\nc\"",
            "31/01/2026");
    List<String> values =
        List.of("1", "1.50", "1E5", "null", "\"\\u00e9\"", "[1,{\"a\":-0}]", "\"NA\"");
    for (int round = 0; round < 40; round++) {
      StringBuilder csv = new StringBuilder("id,a,b\n");
      StringBuilder json = new StringBuilder();
      for (int row = random.nextInt(4); row > 0; row--) {
        csv.append("%d,%s,%s\n".formatted(row, pick(cells, random), pick(cells, random)));
        json.append(
            "{\"%s\":%s,\"id\":1}\n"
                .formatted(pick(List.of("a", "A", "b"), random), pick(values, random)));
      }
      for (Map.Entry<String, StringBuilder> file : Map.of("csv", csv, "jsonl", json).entrySet()) {
        desk.write("in." + file.getKey(), file.getValue().toString());
        desk.run("run", FROM_CSV, "--input @in.%1$s --output @out.%1$s".formatted(file.getKey()));

        assertThat(desk.read("out." + file.getKey())).isEqualTo(file.getValue().toString());
      }
    }
  }

  private static String pick(List<String> texts, Random random) {
    return texts.get(random.nextInt(texts.size()));
  }
}
