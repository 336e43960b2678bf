package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.job.MaxRejected;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.Json;
import io.refinery.runner.FileRun;
import io.refinery.runner.InputFiles;
import io.refinery.testing.GraphCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomGraphsOnFilesTest {
  @TempDir private Path folder;

  static LongStream seeds() {
    return LongStream.range(0, 100);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aGraphGivesTheRowsRejectsAndCountsOfTheModel(long seed) throws IOException {
    GraphCase graph = new GraphCase(seed, 40);
    String flow = write(graph);

    FileRun.Report report = run(flow, InputFiles.NONE, "rejects.jsonl");

    for (int target = 0; target < graph.targets(); target++) {
      assertThat(rowsOf(target))
          .as("target %d of%n%s", target, flow)
          .containsExactlyInAnyOrderElementsOf(graph.rows(target));
    }
    assertThat(read("rejects.jsonl"))
        .map(reject -> ((Map<?, ?>) reject.get("record")).get("id") + " " + reject.get("step"))
        .as(flow)
        .containsExactlyInAnyOrderElementsOf(graph.rejects());
    for (int source = 0; source < graph.sources(); source++) {
      GraphCase.Counts counts = graph.counts(source);
      assertThat(report.sources().get(GraphCase.sourceName(source)))
          .as(flow)
          .isEqualTo(
              new Counts(counts.in(), counts.out(), counts.filtered(), counts.rejected(), 0));
    }
    assertThat(
            Plan.compile(Flow.parse(flow), RowSchema.UNKNOWN, Environment.stream(Datasets.UNSEEN))
                .stages())
        .as("it can run on topics too")
        .isNotEmpty();
  }

  /** A step that remembers rows knows nothing of an earlier run, so this leaves those out. */
  @ParameterizedTest
  @MethodSource("seeds")
  void rejectsThatRunAgainAfterAFixAddJustTheRowsThatWereMissing(long seed) throws IOException {
    GraphCase graph = new GraphCase(seed, 40);
    String flow =
        write(graph)
            .replace("op: deduplicate, columns: [id, path], within: 1d", "op: trim, column: id");
    String mended = flow.replaceAll("n != \\d+", "n != -1");
    run(mended, InputFiles.NONE, "none.jsonl");
    List<List<String>> missing = new ArrayList<>();
    for (int target = 0; target < graph.targets(); target++) {
      missing.add(new ArrayList<>(rowsOf(target)));
    }
    FileRun.Report first = run(flow, InputFiles.NONE, "rejects.jsonl");
    for (int target = 0; target < graph.targets(); target++) {
      rowsOf(target).forEach(missing.get(target)::remove);
      Files.writeString(folder.resolve("out" + target + ".jsonl"), "");
    }

    if (first.rejects() != null) {
      run(mended, InputFiles.of(first.rejects()), "none.jsonl");
    }

    for (int target = 0; target < graph.targets(); target++) {
      assertThat(rowsOf(target))
          .as("target %d of%n%s", target, flow)
          .containsExactlyInAnyOrderElementsOf(missing.get(target));
    }
  }

  private String write(GraphCase graph) throws IOException {
    for (int source = 0; source < graph.sources(); source++) {
      Files.write(folder.resolve("in" + source + ".jsonl"), graph.input(source));
    }
    return graph.flow(
        "random",
        source -> "file: in" + source + ".jsonl",
        target -> "file: out" + target + ".jsonl");
  }

  private FileRun.Report run(String flow, InputFiles inputs, String rejects) {
    return new FileRun(
            Flow.parse(flow),
            folder.resolve("flow.yaml"),
            inputs,
            null,
            List.of(),
            folder.resolve(rejects),
            Map.of(),
            Connections.in(Map.of()),
            MaxRejected.parse("100%"))
        .execute(note -> {}, problem -> {});
  }

  private List<String> rowsOf(int target) throws IOException {
    return read("out" + target + ".jsonl").stream()
        .map(row -> GraphCase.describe(row::get))
        .toList();
  }

  private List<Map<?, ?>> read(String file) throws IOException {
    return Files.readAllLines(folder.resolve(file)).stream()
        .<Map<?, ?>>map(line -> (Map<?, ?>) Json.parse(line))
        .toList();
  }
}
