package io.refinery.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.flow.Flow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenValuesInFilesTest {
  @TempDir Path folder;

  @Test
  void aRenamedFieldIsARejectAndAFieldThatStandsBesideTheColumnElsewhereIsNot() throws IOException {
    FileRun.Report report =
        run(
            "{op: mask, column: email, width: 1}",
            """
            {"from":"shop@example.com"}
            {"from":"shop@example.com","email":"kim@example.org"}
            {"from":"shop@example.com","email_address":"lee@example.org"}
            """);

    assertThat(report.counts().rejected()).isEqualTo(1);
    assertThat(folder.resolve("out.jsonl")).content().hasLineCount(2).doesNotContain("example.org");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1_500})
  void aPathThatNoRecordHasWritesNothing(int records) {
    assertThatThrownBy(
            () -> run("{op: mask, column: user.ssn}", "{\"user\":{\"tax\":1}}\n".repeat(records)))
        .hasMessageContaining("would hide nothing");
    assertThat(folder.resolve("out.jsonl")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"rw-------, false", "rw-r-----, false", "rw-------, true"})
  void rejectsAreNoWiderThanTheOutput(String mode, boolean hadRejects) throws IOException {
    Path rejects = folder.resolve("out.jsonl.rejects.jsonl");
    Files.setPosixFilePermissions(
        Files.createFile(folder.resolve("out.jsonl")), PosixFilePermissions.fromString(mode));
    if (hadRejects) {
      Files.setPosixFilePermissions(
          Files.createFile(rejects), PosixFilePermissions.fromString("rw-rw-rw-"));
    }

    run("{op: convert, column: n, to: integer}", "{\"n\":1}\n{\"n\":2}\n{\"n\":\"x\"}\n");

    assertThat(rejects).isNotEmptyFile();
    assertThat(Files.getPosixFilePermissions(rejects))
        .isSubsetOf(PosixFilePermissions.fromString(mode));
  }

  private FileRun.Report run(String step, String input) throws IOException {
    Files.writeString(folder.resolve("in.jsonl"), input);
    Flow flow =
        Flow.parse(
            "{name: a, source: {file: in.jsonl}, steps: [%s], targets: [{file: out.jsonl}]}"
                .formatted(step));
    return new FileRun(
            flow, folder.resolve("a.yaml"), null, null, null, Map.of(), Connections.in(Map.of()))
        .execute(note -> {}, note -> {});
  }
}
