package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.Refinery;
import io.refinery.cli.terminal.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuggestCommandTest {
  @TempDir Path folder;

  @Test
  void advisesThousandsUnlessTheFileHasDecimalCommas() throws IOException {
    String counts = "n,other\n\"12,426\",a\n776,b\n";
    String weights = "n,other\n\"12,426\",\"0,5\"\n776,\"1,25\"\n";

    assertThat(execute("suggest", write("a.csv", counts), "--column", "n"))
        .contains("{op: convert, column: n, to: integer, decimal_mark: \".\"}")
        .doesNotContain("decimal_mark: \",\"");
    assertThat(execute("suggest", write("b.csv", weights), "--column", "n"))
        .contains("{op: convert, column: n, to: decimal, decimal_mark: \",\"}")
        .doesNotContain("decimal_mark: \".\"");
    assertThat(execute("suggest", write("c.csv", "n;other\n12,426;a\n776;b\n"), "--column", "n"))
        .contains("reading 12,426 as 12426", "reading 12,426 as 12.426");
  }

  @Test
  void theFlowRunsAsItIsPrintedWhateverTheColumnsAreCalled() throws IOException {
    String rows = "12 oz,it's: #1\n16 OZ.,it's: #1\n".repeat(10) + "8 oz,IT'S: #1\n";
    String flow = execute("suggest", write("my beer.csv", "\"size: `x`\",null\n" + rows), "--flow");

    assertThat(flow).contains("note: \"Take oz off the numbers. All 21 numbers");
    assertThat(run(flow)).hasSize(22).endsWith("16,it's: #1", "8,it's: #1");
  }

  @Test
  void aValuePastTheSampleIsNotRejected() throws IOException {
    String rows = "1 kg\n2kg.\n".repeat(50_010) + "heavy\n";

    assertThat(run(execute("suggest", write("late.csv", "w\n" + rows), "--flow")))
        .hasSize(100_022)
        .endsWith("1", "2", "heavy");
  }

  @Test
  void aFlowKeepsItsOwnOptionsAndSteps() throws IOException {
    write("in.txt", "1~5 kg\n2~6\n");
    String own =
        """
        name: own
        source: {file: in.txt, delimiter: "~", header: false}
        steps: [{op: rename, column: column_2, to: kg}]
        """;

    assertThat(run(execute("suggest", write("own.yaml", own), "--flow")))
        .containsExactly("column_1,kg", "1,5", "2,6");
  }

  private List<String> run(String flow) throws IOException {
    Path output = folder.resolve("out.csv");
    execute("run", write("tidy.yaml", flow), "--output", output.toString());
    return Files.readAllLines(output);
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static String execute(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Refinery.execute(new PrintWriter(out), new PrintWriter(err), arguments);
    assertThat(status).as(err.toString()).isEqualTo(ExitStatus.DONE);
    return out.toString();
  }
}
