package io.refinery.runner;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.ProfileResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileRunTest {
  private static final int ROWS = 5_500;

  @TempDir private Path folder;

  private ProfileResult profile(String steps) {
    return run(steps)
        .execute(note -> {}, note -> {}, new RunMeter(), null, folder.resolve("rejects.jsonl"))
        .result();
  }

  private ProfileRun run(String steps) {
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
        Connections.ofProcess());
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

  /** A file in UTF-16 is typed before it is read, and one that is sorted is read row by row. */
  @ParameterizedTest
  @ValueSource(strings = {"77", "7.5", "007"})
  void aLateValueGivesTheProfileOfTypingFirst(String late) throws IOException {
    Random random = new Random(21);
    List<String> texts = List.of("", "\"\"", "é", "\"a,b\"", "\"a\"\"b\"", " c ", "NA");
    StringBuilder file = new StringBuilder("\uFEFFn,code,at,text,note\n");
    for (int n = 0; n < ROWS; n++) {
      file.append(n)
          .append(',')
          .append(n == ROWS - 500 ? late : n % 97 == 0 ? "NA" : random.nextInt(-50, 50))
          .append(',')
          .append(Instant.ofEpochMilli(random.nextInt(900) * 86_400_250L))
          .append(',')
          .append(texts.get(random.nextInt(texts.size())))
          .append(',')
          .append("z".repeat(400))
          .append(n == 700 ? ",one too many\n" : "\n");
    }
    List<String> notes = new ArrayList<>();
    Files.writeString(folder.resolve("in.csv"), file);
    ProfileResult once = run("").execute(notes::add, note -> {}, new RunMeter()).result();
    Files.writeString(folder.resolve("in.csv"), file, UTF_16LE);
    ProfileResult twice = profile("{op: sort, by: n}");

    assertThat(once.counts()).isEqualTo(twice.counts());
    assertThat(once.profile().columns())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("skewness", "kurtosis")
        .isEqualTo(twice.profile().columns());
    assertThat(notes).filteredOn(note -> note.contains("the first is row 701")).hasSize(1);
  }

  @Test
  void theSampleOfLargeRowsIsSmaller() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"), "n,text\n" + ("10," + "x".repeat(1 << 20) + "\n").repeat(6));
    assertThat(profile("").sample()).hasSize(3);
  }
}
