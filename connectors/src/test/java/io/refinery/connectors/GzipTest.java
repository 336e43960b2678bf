package io.refinery.connectors;

import static io.refinery.connectors.Written.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GzipTest {
  @TempDir Path folder;

  @Test
  void packsAFileWhoseNameEndsInGz() throws IOException {
    Path file = Written.write(folder.resolve("out.TSV.GZ"), List.of(object("a", 1L, "b", "x")));

    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo("a\tb\n1\tx\n");
    }
  }

  @Test
  void readsEveryMemberOfJoinedFiles() throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (int member = 0; member < 300; member++) {
      try (OutputStream out = new GZIPOutputStream(joined)) {
        out.write((member + ",x\n").getBytes(UTF_8));
      }
    }

    assertThat(Read.of(folder.resolve("in.csv"), joined.toByteArray(), "header: false").rows())
        .hasSize(300)
        .endsWith("{\"column_1\":299,\"column_2\":\"x\"}");
  }

  @Test
  void readsAColumnThatIsCalledLikeASignature() {
    assertThat(Read.of(folder.resolve("in"), "PAR1,PAR2\n1,2\n", "").rows())
        .containsExactly("{\"PAR1\":1,\"PAR2\":2}");
  }
}
