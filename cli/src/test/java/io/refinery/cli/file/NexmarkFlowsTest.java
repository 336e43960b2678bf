package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.cli.Refinery;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No regular run has Flink to compare with, so each flow has a test on a dozen events. */
class NexmarkFlowsTest {
  private static final Path FOLDER = Path.of("../benchmarks/nexmark");

  static List<String> queries() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".yaml"))
          .map(name -> name.replace(".yaml", ""))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesTheRightRows(String query) {
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed);
    String tests = FOLDER.resolve("tests/" + query + ".test.yaml").toString();

    int status = Refinery.execute(out, out, "test", tests);

    assertThat(status).as("%s", printed).isZero();
  }
}
