package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.system.harness.Built;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs as a user drives them, through a crash and a restart of the packaged server. */
class JobIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  @TempDir private Path folder;

  @Test
  void aKilledRunIsMarkedSoAndAScheduleSurvivesARestart() throws IOException {
    Installation refinery = Built.briefly(folder);
    Path workspace = Files.createDirectories(folder.resolve(".refinery/workspace"));
    Files.writeString(workspace.resolve("in.csv"), "n\n" + "1\n".repeat(200_000));
    write(
        "slow.yaml",
        """
        name: slow
        source: {file: in.csv}
        steps:
          - {op: formula, column: d, expression: "edit_distance(pad_left('' + n, 4800, 'ab'), pad_left('', 4800, 'cd'))"}
        targets: [{file: slow.csv}]
        """);
    write("copy.yaml", "name: copy\nsource: {file: in.csv}\ntargets: [{file: out.csv}]\n");
    Instant due;
    try (Running unused = refinery.up()) {
      refinery.ask("job", "save", "slow.yaml");
      refinery.ask("job", "run", "slow", "--no-wait");
      await()
          .atMost(PATIENCE)
          .until(() -> latest(refinery, "slow").at("/progress/rows").asLong() > 0);
      ProcessHandle service = Built.child(refinery, "service");
      List<ProcessHandle> runs = service.children().toList();

      service.destroyForcibly();

      await()
          .atMost(PATIENCE)
          .ignoreExceptions()
          .until(() -> latest(refinery, "slow").path("state").asText(), "interrupted"::equals);
      assertThat(runs).hasSize(1);
      // A process whose parent is gone may stay listed, without a command, until it is collected.
      await().atMost(PATIENCE).until(() -> runs.get(0).info().command().isEmpty());
      assertThat(workspace.toFile().list()).containsExactly("in.csv");

      due = Instant.now().plusSeconds(8);
      write("later.yaml", "name: later\nflow: copy.yaml\nschedule: " + due + "\n");
      refinery.ask("job", "save", "later.yaml");
    }
    assertThat(workspace.resolve("out.csv")).doesNotExist();

    try (Running unused = refinery.up()) {
      await()
          .atMost(PATIENCE)
          .until(() -> latest(refinery, "later").path("state").asText(), "succeeded"::equals);
      assertThat(workspace.resolve("out.csv")).hasSameTextualContentAs(workspace.resolve("in.csv"));
      assertThat(refinery.ask("job", "run", "later", "--json"))
          .contains("\"number\":2", "\"out\":200000");

      write("sizes.csv", "n\n1.5\n2\n7\n");
      write("sized.yaml", "name: sized\nsource: {dataset: sizes}\nprofile: {filters: n > 1}\n");
      refinery.ask("dataset", "load", "sizes", "sizes.csv");
      assertThat(refinery.ask("profile", "sized.yaml", "--json"))
          .contains("\"min\":1.5", "\"mean\":3.5");
      assertThat(refinery.ask("job", "profile", "sized")).contains("3 rows, 1 column");
      assertThat(refinery.ask("job", "profiles", "sizes")).containsPattern("sizes +dataset");
    }
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }

  private static JsonNode latest(Installation refinery, String job) throws IOException {
    try (InputStream body =
        URI.create(refinery.url() + "/api/projects/default/jobs/" + job).toURL().openStream()) {
      return new ObjectMapper().readTree(body).path("last");
    }
  }
}
