package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.connection.Connections;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.job.MaxRejected;
import io.refinery.runner.FileRun;
import io.refinery.runner.InputFiles;
import io.refinery.testing.TestTopics;
import io.refinery.testing.TimedGraphCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomGraphsIT extends OneFlow {
  @TempDir Path files;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aBacklogInShuffledPartitionsGivesTheRowsOfAFile(long seed) throws IOException {
    TimedGraphCase graph = new TimedGraphCase(seed, 300);
    Random random = new Random(seed);
    for (int source = 0; source < graph.sources(); source++) {
      String topic = in + source;
      int partitions = 1 + random.nextInt(4);
      topics.create(topic, partitions);
      topics.send(
          graph.input(source).stream()
              .map(row -> TestTopics.record(topic, random.nextInt(partitions), null, null, row))
              .toList());
      Files.write(files.resolve("in" + source + ".jsonl"), graph.input(source));
    }
    String onFiles =
        graph.flow(
            name,
            source -> "file: in" + source + ".jsonl",
            target -> "file: out" + target + ".jsonl");
    new FileRun(
            Flow.parse(onFiles),
            files.resolve("flow.yaml"),
            InputFiles.NONE,
            null,
            List.of(),
            null,
            Map.of(),
            Connections.in(Map.of()),
            MaxRejected.parse("0"))
        .execute(note -> {}, problem -> {});

    versions.add(
        version(
            1,
            Flow.parse(
                graph.flow(
                    name, source -> "topic: " + in + source, target -> "topic: " + out + target)),
            Format.JSON));
    deploy(false);
    TestTopics.eventually()
        .until(() -> streams.report(name).counts().in() == 300L * graph.sources());
    // A flow that ends writes all that it holds, as the end of a file does.
    streams.deploy(new Deployment(own, List.copyOf(versions), false, true));
    TestTopics.eventually().until(() -> !streams.remains(name).hasWindows());

    for (int target = 0; target < graph.targets(); target++) {
      String topic = out + target;
      List<String> expected = Files.readAllLines(files.resolve("out" + target + ".jsonl"));
      TestTopics.eventually()
          .untilAsserted(
              () ->
                  assertThat(topics.read(topic))
                      .map(record -> TestTopics.text(record.value()))
                      .as(onFiles)
                      .containsExactlyInAnyOrderElementsOf(expected));
    }
    assertThat(openRejects(1)).isEmpty();
  }
}
