package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.ByteSink;
import io.refinery.runner.Preview;
import io.refinery.runner.RunSources;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One flow gives the same rows on a topic as on a file. */
class AgreementIT extends OneFlow {
  private static final int FLOWS = 25;
  private static final int RECORDS = 40;
  private static final String[] VALUES = {
    "null",
    "5",
    "-3",
    "0",
    "1.50",
    "1e2",
    "true",
    "'5'",
    "' a b '",
    "'A'",
    "'a'",
    "''",
    "'NA'",
    "'1,5'",
    "'2026-01-31'",
    "'Zoë😀'",
    "[1,'a']",
    "[]",
    "{'k':1}"
  };
  private static final String[] STEPS = {
    "{op: trim, column: X}",
    "{op: change_case, column: X, to: upper}",
    "{op: fill_missing, column: X, value: 0}",
    "{op: convert, column: X, to: decimal, on_error: clear}",
    "{op: convert, column: X, to: date}",
    "{op: convert, column: X, to: string}",
    "{op: filter, drop: \"X == Y\"}",
    "{op: filter, keep: \"try(X > 0, true)\"}",
    "{op: formula, column: N, expression: X + Y}",
    "{op: formula, column: N, expression: \"coalesce(X, Y)\"}",
    "{op: replace, column: X, find: a, with: b, on_error: clear}",
    "{op: copy, column: X, into: N}",
    "{op: nest, columns: [X, id], into: N}",
    "{op: split, column: X, by: ' ', list: true, into: N, on_error: clear}",
    "{op: explode, column: X}",
    "{op: remove_invalid, column: X, meaning: decimal}",
    "{op: validate, column: X, dataset: known, key: value, invalid: flag, flag: N}",
    "{op: deduplicate, id: N, column: X, within: 1h}",
    "{op: move, column: X, to: start}"
  };

  private final Random random = new Random(1);

  @Test
  void generatedFlowsAgree() throws IOException {
    topics.create(in, 1);
    load("known", "value", "a", "5");
    List<String> expected = new ArrayList<>();
    long[] fates = new long[3];
    for (int round = 0; round < FLOWS; round++) {
      List<String> records = IntStream.range(0, RECORDS).mapToObj(this::record).toList();
      Path file = Files.write(folder.resolve("in.jsonl"), records);
      String steps;
      Preview job;
      do {
        steps = steps(round);
        job = runOn(file, steps);
      } while (job == null);
      publish(steps);
      // Tombstones pass no step, and show by their header when the new version has taken over.
      do {
        topics.send(in, 0, "probe", null);
        expected.add(null);
        awaitCounts(++fates[0], fates[1], fates[2]);
      } while (latestVersion(expected.size()) < versions.size());

      job.rows().forEach(row -> expected.add(json(row)));
      fates[0] += job.counts().out();
      fates[1] += job.counts().filtered();
      fates[2] += job.counts().rejected();
      topics.send(
          records.stream().map(record -> TestTopics.record(in, 0, null, null, record)).toList());
      awaitCounts(fates[0], fates[1], fates[2]);
      assertThat(topics.values(out, expected.size())).as(steps).isEqualTo(expected);
    }
    assertThat(Arrays.stream(fates).min().orElseThrow()).isGreaterThan(20);
  }

  private int latestVersion(int written) {
    return Integer.parseInt(
        TestTopics.header(topics.read(out, written).get(written - 1), "refinery.version"));
  }

  private String record(int id) {
    List<String> fields = new ArrayList<>(List.of("'id':" + id));
    Stream.of("a", "b", "c")
        .filter(name -> random.nextInt(8) > 0)
        .forEach(name -> fields.add("'" + name + "':" + pick(VALUES)));
    Collections.shuffle(fields, random);
    return TestTopics.json("{" + String.join(",", fields) + "}");
  }

  private String steps(int round) {
    return IntStream.range(0, 1 + random.nextInt(4))
        .mapToObj(
            i ->
                pick(STEPS)
                    .replace("X", pick("a", "b", "c"))
                    .replace("Y", pick("a", "b", "c"))
                    .replace("N", "n" + round + "_" + i))
        .collect(Collectors.joining(", "));
  }

  /** Null where the check refuses the steps, which it does for both ways of running them. */
  private Preview runOn(Path file, String steps) {
    try (RowSource source = FileFormats.read(file, ReadOptions.DEFAULTS)) {
      Flow flow = Flow.parse("{name: job, source: {file: in.jsonl}, steps: [" + steps + "]}");
      return Preview.of(
          Plan.compile(flow, source.rowSchema(), Environment.bounded(datasets::get)),
          RunSources.of(source),
          RECORDS);
    } catch (Refusal refusal) {
      return null;
    }
  }

  private static String json(Row row) {
    ByteSink line = new ByteSink(64);
    new JsonRowWriter().write(row, line);
    return TestTopics.text(line.toArray()).replace('"', '\'');
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
