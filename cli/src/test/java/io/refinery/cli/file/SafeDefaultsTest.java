package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SafeDefaultsTest {
  private static final String ENDS = "source: {file: in.csv}\ntargets: [{file: out.csv}]\n";

  @TempDir private Path folder;

  /** An engine that backtracks would take years, so the time-out is no measure of speed. */
  @ParameterizedTest
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @ValueSource(
      strings = {
        "{op: replace, column: text, pattern: 'SLOW', with: x}",
        "{op: extract, column: text, pattern: 'SLOW', into: found}",
        "{op: split, column: text, pattern: 'SLOW', list: true, into: parts}",
        "{op: formula, column: found, expression: \"matches(text, 'SLOW')\"}",
        "{op: formula, column: found, expression: \"replace_pattern(text, 'SLOW', 'x')\"}",
        "{op: dplyr, code: \"mutate(found = grepl('SLOW', text))\"}"
      })
  void aPatternDoesNotBacktrack(String step) throws IOException {
    Desk desk = new Desk(folder);
    String cell = "a".repeat(200) + "!";
    desk.write("in.csv", "text\n" + cell + "\n");

    Desk.Result result =
        desk.run("run", ENDS + "steps: [" + step.replace("SLOW", "^(.*a){20}$") + "]", "--json");

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(desk.read("out.csv")).contains(cell);
  }

  @Test
  void aCsvTargetKeepsWhatASpreadsheetWouldRun() throws IOException {
    Desk desk = new Desk(folder);
    String data = "id,text\n1,=1+1\n2,+49 30 1\n3,-x\n4,@home\n";
    desk.write("in.csv", data);

    desk.run("run", ENDS + "steps: [{op: trim, column: text}]", "--json");

    assertThat(desk.read("out.csv")).isEqualTo(data);
  }
}
