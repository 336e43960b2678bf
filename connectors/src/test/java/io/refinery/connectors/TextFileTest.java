package io.refinery.connectors;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextFileTest {
  @TempDir Path folder;

  @Test
  void eachLineIsARowWhateverItHolds() {
    Read read = Read.of(folder.resolve("a.csv"), "a,b\r\n\n 007 \nlast", "format: text");
    assertThat(read.rows())
        .containsExactly(
            "{\"line\":\"a,b\"}", "{\"line\":\"\"}", "{\"line\":\" 007 \"}", "{\"line\":\"last\"}");
  }

  @Test
  void aLineInAnotherEncodingIsRejectedUntilThatIsNamed() {
    byte[] content = "title\nZo\u00eb\nend\n".getBytes(ISO_8859_1);
    assertThat(Read.of(folder.resolve("a"), content, "format: text").unreadable())
        .containsExactly("2: Zo\\xEB: it is not text in UTF-8");
    assertThat(
            Read.of(
                    folder.resolve("a"),
                    content,
                    "format: text, encoding: latin1, skip: 1, footer: 1")
                .rows())
        .containsExactly("{\"line\":\"Zoë\"}");
  }

  @Test
  void aLogIsKnownByItsLinesAndATableIsNotTakenForOne() {
    assertThat(Read.of(folder.resolve("a.log"), "level=info n=1\nlevel=warn n=2\n", "").rows())
        .first()
        .isEqualTo("{\"line\":\"level=info n=1\"}");
    assertThat(
            Read.of(
                    folder.resolve("b.log"),
                    "2026-01-01T00:00:00Z\tsun set\t1\n2026-01-02T00:00:00Z\train fall\t2\n",
                    "")
                .rows())
        .noneMatch(row -> row.contains("line"));
  }
}
