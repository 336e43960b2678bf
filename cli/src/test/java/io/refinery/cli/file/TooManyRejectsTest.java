package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TooManyRejectsTest {
  private static final String FLOW =
      "source: {file: in.csv}\nsteps: [{op: convert, column: n, to: integer}]\ntargets: [{file: out.csv}]";
  private static final String EARLIER = "n\n7\n8\n";

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({
    "x y, '', 1",
    "1 x y, '', 1",
    "1 x, '', 0",
    "x y, --max-rejected 100%, 0",
    "x y, --max-rejected 2, 0",
    "x y, --max-rejected 1, 1",
    "1 2 3 x, --max-rejected 0.2, 1",
    "1 2 3 x, --max-rejected 25%, 0",
    "1, --max-rejected 101%, 2"
  })
  void replacesAFileOnlyIfFewEnoughAreRejected(String values, String limit, int status)
      throws IOException {
    Desk desk = new Desk(folder);
    desk.write("out.csv", EARLIER);
    desk.write("in.csv", "n\n" + values.replace(' ', '\n'));

    Desk.Result result = desk.run("run", FLOW, limit);

    assertThat(result.status()).as(result.err()).isEqualTo(status);
    assertThat(desk.read("out.csv").equals(EARLIER)).isEqualTo(status != 0);
    if (status == 1) {
      assertThat(desk.read("out.csv.rejects.jsonl")).contains("\"x\"");
    }
  }

  @Test
  void aRunWithNoRowsToReplaceEndsWellHoweverOftenItIsMade() throws IOException {
    Desk desk = new Desk(folder);
    desk.write("in.csv", "n\nx\ny\n");

    assertThat(desk.run("run", FLOW, "").status()).isZero();
    assertThat(desk.run("run", FLOW, "").status()).isZero();
  }

  @Test
  void rejectedTotalsCountAsRejectedRowsDo() throws IOException {
    Desk desk = new Desk(folder);
    desk.write("out.csv", EARLIER);
    desk.write("in.csv", "n\nx\ny\n");

    Desk.Result result =
        desk.run(
            "run",
            FLOW.replace("steps: [", "steps: [{op: aggregate, by: n, values: {c: count()}}, "),
            "");

    assertThat(result.err()).contains("rejected 2 of 2 rows");
    assertThat(desk.read("out.csv")).isEqualTo(EARLIER);
  }
}
