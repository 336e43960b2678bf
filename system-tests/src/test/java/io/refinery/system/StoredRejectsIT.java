package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.system.harness.Built;
import io.refinery.testing.Fixtures;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredRejectsIT {
  @TempDir Path folder;

  @Test
  void aRejectsFileRunsAgainWithItsFilesLayout() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("rejects-file", this::rejects)) {
      Path place = Fixtures.unpack(fixture, folder);
      run(place, "[]", "--input=rejects.jsonl", "--output=again.jsonl");

      assertThat(place.resolve("again.jsonl"))
          .hasContent("{\"id\":2,\"zip\":\"12345\",\"price\":2.5,\"day\":\"2026-02-03\"}");
    }
  }

  private Map<String, byte[]> rejects() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"),
        "id;zip;price;day\n1;01234;12,5;31/01/2026\n2;12345;2,5;03/02/2026\n");
    run(folder, "[{op: assert, that: id != 2}]", "--output=out.csv", "--rejects=rejects.jsonl");
    return Map.of("rejects.jsonl", Files.readAllBytes(folder.resolve("rejects.jsonl")));
  }

  private static void run(Path place, String steps, String... options) throws IOException {
    Files.writeString(
        place.resolve("flow.yaml"), "{name: f, source: {file: in.csv}, steps: " + steps + "}");
    List<String> command = new ArrayList<>(Built.in(place).command());
    Collections.addAll(command, "run", "flow.yaml");
    Collections.addAll(command, options);
    Running.start(place, command).result();
  }
}
