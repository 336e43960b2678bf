package io.refinery.system.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.system.harness.Built;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsPageTest {
  @Test
  void everyRowHasATestAndEveryTestOneRow() throws IOException {
    List<String> rows =
        Files.readAllLines(Built.ROOT.resolve("docs/reference/limits.md")).stream()
            .filter(line -> line.startsWith("| "))
            .skip(1)
            .map(line -> line.split("\\|", -1)[1].replaceAll("\\[(.*?)]\\(.*?\\)", "$1").strip())
            .toList();
    List<String> tested =
        Stream.of(LimitsIT.class.getDeclaredMethods())
            .map(method -> method.getAnnotation(Limit.class))
            .filter(Objects::nonNull)
            .map(Limit::value)
            .toList();

    assertThat(rows.stream().filter(row -> tested.stream().noneMatch(row::startsWith)))
        .as("limits without a test in LimitsIT")
        .isEmpty();
    assertThat(tested)
        .isNotEmpty()
        .allMatch(words -> rows.stream().filter(row -> row.startsWith(words)).count() == 1);
  }
}
