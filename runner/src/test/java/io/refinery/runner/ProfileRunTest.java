package io.refinery.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.ProfileResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileRunTest {
  @TempDir private Path folder;

  private ProfileResult profile(String steps) {
    Job job =
        Job.parse(
            "name: j\nprofile: {level: advanced, filters: n > 9}\nflow: {name: f, source: {file: in.csv}, steps: ["
                + steps
                + "]}");
    return new ProfileRun(
            job.flow(),
            job.profile(),
            folder.resolve("job.yaml"),
            null,
            Map.of(),
            Connections.ofProcess())
        .execute(note -> {}, note -> {}, new RunMeter())
        .result();
  }

  @Test
  void aFileReadInPartsGivesWhatOneThreadGives() throws IOException {
    String padding = "x".repeat(200);
    Files.write(
        folder.resolve("in.csv"),
        IntStream.range(-1, 40_010)
            .mapToObj(
                n ->
                    n < 0
                        ? "n,twice,text"
                        : n + "," + 2 * n + "," + (n % 2 == 0 ? padding : '"' + padding + '"'))
            .toList());

    ProfileResult parts = profile("");
    ProfileResult whole = profile("{op: sort, by: n}");

    assertThat(parts.counts()).isEqualTo(new Counts(40_010, 40_000, 10, 0, 0));
    assertThat(parts.profile().columns())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("skewness", "kurtosis")
        .isEqualTo(whole.profile().columns());
    assertThat(parts.profile().column("text").distinct()).isOne();
    assertThat(parts.profile().correlations().get(0).coefficient()).isCloseTo(1, within(1e-9));
    assertThat(parts.sample()).hasSize(1_000).isEqualTo(whole.sample());
    assertThat(
            parts.sample().stream().mapToLong(row -> (long) row.get("n")).average().orElseThrow())
        .isCloseTo(20_000, within(1_500.0));
  }

  @Test
  void theSampleOfLargeRowsIsSmaller() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"), "n,text\n" + ("10," + "x".repeat(1 << 20) + "\n").repeat(6));
    assertThat(profile("").sample()).hasSize(3);
  }
}
