package io.refinery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
  @Test
  void bashCompletesCommandsAndOptions(@TempDir Path folder) throws Exception {
    StringWriter script = new StringWriter();
    Refinery.execute(new PrintWriter(script), new PrintWriter(new StringWriter()), "completion");
    Path file = Files.writeString(folder.resolve("completion"), script.toString());
    String typing =
        """
        source "$0"
        press_tab() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_refinery; echo "${COMPREPLY[@]}"; }
        press_tab refinery pub
        press_tab refinery dataset load --top
        """;

    Process bash = new ProcessBuilder("bash", "-c", typing, file.toString()).start();

    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo("publish\n--topic\n");
  }
}
