package io.refinery.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenTest {
  @Test
  void readsAFileAsEditorsSaveIt(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "\uFEFFopen-sesame\r\n");
    assertThat(Token.in(Map.of(Token.FILE, file.toString()))).isEqualTo("open-sesame");
    assertThat(Token.in(Map.of(Token.FILE, file.toString(), Token.VARIABLE, "first")))
        .isEqualTo("first");
    assertThat(Token.in(Map.of(Token.VARIABLE, ""))).isNull();
  }

  @Test
  void namesAFaultWithoutShowingTheToken() {
    for (Map<String, String> given :
        List.of(Map.of(Token.VARIABLE, "open\nsesame"), Map.of(Token.FILE, "open-sesame"))) {
      assertThatThrownBy(() -> Token.in(given))
          .hasMessageContaining("REFINERY_TOKEN")
          .hasMessageNotContaining("sesame");
    }
  }
}
