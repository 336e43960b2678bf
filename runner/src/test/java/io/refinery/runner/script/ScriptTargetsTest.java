package io.refinery.runner.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.flow.Flow;
import io.refinery.runner.FileRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTargetsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"outputs: {twice: integer},", ""})
  void aColumnThatIsLeftOutLosesItsValueAndKeepsItsPlaceInAHeaderUntilItIsDropped(String outputs)
      throws IOException {
    Files.writeString(folder.resolve("in.csv"), "id,note,old\n1,private,x\n");
    Flow flow =
        Flow.parse(
            """
            name: a
            source: {file: in.csv}
            steps:
              - {op: script, %s code: 'function transform(row) { return {id: row.id, twice: 2 * row.id}; }'}
              - {op: drop, column: old}
            targets: [{file: out.csv}, {file: out.jsonl}]
            """
                .formatted(outputs));

    new FileRun(
            flow, folder.resolve("a.yaml"), null, null, null, Map.of(), Connections.in(Map.of()))
        .execute(note -> {}, note -> {});

    assertThat(folder.resolve("out.csv")).hasContent("id,note,twice\n1,,2");
    assertThat(folder.resolve("out.jsonl")).hasContent("{\"id\":1,\"twice\":2}");
  }
}
