package io.refinery.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.cli.terminal.ProgressBar;
import io.refinery.contracts.report.RunProgress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  private static final RunProgress HALF = new RunProgress("refining", 1_200_000, 0.5);

  @AfterEach
  void forgetTerminals() {
    System.clearProperty("refinery.terminals");
  }

  @Test
  void drawsOnlyOnATerminalThatRowsDoNotShareAndLeavesNothingBehind() {
    StringWriter piped = new StringWriter();
    StringWriter shared = new StringWriter();
    StringWriter terminal = new StringWriter();
    try (ProgressBar first = bar("1", piped, false);
        ProgressBar second = bar("12", shared, true);
        ProgressBar third = bar("2", terminal, true)) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> terminal.toString().split("%", -1).length > 2);
      List.of(first, second, third).forEach(bar -> bar.println("note"));
    }

    assertThat(piped.toString()).isEqualTo("note\n");
    assertThat(shared.toString()).isEqualTo("note\n");
    assertThat(terminal.toString())
        .startsWith("\r\033[Krefining [##########----------] 50%  1,200,000 rows\r")
        .contains("\r\033[Knote\n")
        .matches("(?s).*(\\[K|note\n)");
  }

  @Test
  void fitsOneLineWhateverTheFileIsCalled() {
    assertThat(
            ProgressBar.line(new RunProgress("reading \n" + "x".repeat(200), 9_000_000_000L, 1.0)))
        .hasSizeLessThan(80)
        .doesNotContain("\n");
  }

  private static ProgressBar bar(String terminals, StringWriter err, boolean rowsOnOutput) {
    System.setProperty("refinery.terminals", terminals);
    return new ProgressBar(new PrintWriter(err), () -> HALF, rowsOnOutput);
  }
}
