package io.refinery.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.debezium.ChangeSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.ByteSink;
import io.refinery.runner.spill.SpillSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However little memory a run has, it gives the same rows, rejects and counts. */
class MemoryBudgetTest {
  private static final long AMPLE = 1L << 30;
  private static final int ROWS = 600;

  @TempDir Path folder;

  private record Result(
      List<String> rows, List<Long> rejectedRows, List<String> rejects, Counts counts) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: sort, by: [-mixed, kind]}",
        "{op: deduplicate, columns: [key]}",
        "{op: deduplicate, columns: [kind], within: 5m, time: at}",
        "{op: aggregate, by: key, values: {n: count(), s: sum(n), m: mean(n), d: stddev(n), v: variance(n)}}",
        "{op: aggregate, by: kind, values: {a: min(mixed), b: max(mixed), c: first(mixed), d: last(mixed)}}",
        "{op: aggregate, values: {a: median(n), b: 'percentile(n, 0.9)', c: count_distinct(mixed), d: list(key)}}",
        "{op: convert, column: n, to: double}, {op: aggregate, by: kind, values: {s: sum(n / 7), d: stddev(n)}}",
        "{op: aggregate, by: kind, window: {size: 10m, every: 4m, time: at}, values: {s: sum(n), q: 1 / (count() - 1)}}",
        "{op: aggregate, by: kind, window: {gap: 90s, time: at}, values: {f: first(n), l: list(n)}}",
        "{op: aggregate, by: key, into: g, values: {m: median(n)}}, {op: sort, by: at},"
            + " {op: formula, column: m, expression: \"key('Constants.g.m')\"}",
        "{op: pivot, by: key, column: kind, value: sum(n)}",
        "{op: running, by: key, values: {s: sum(n), m: max(mixed)}}",
        "{op: running, by: kind, order: at, values: {s: mean(n)}}",
        "{op: top, count: 2, by: key}",
        "{op: top, count: 5, by: kind, order: -mixed}",
        "{op: rank, by: kind, order: key}",
        "{op: lag, column: mixed, by: key, offset: 2}",
        "{op: lead, column: mixed, by: kind, order: at}",
        "{op: fill_missing, columns: [n, at], carry: previous, by: key}",
        "{op: fill_missing, column: n, carry: next, by: kind}",
        "{op: scale, column: n, fit: range, to: [1, 5], by: key}",
        "{op: scale, column: n, fit: deviation, into: z, on_error: clear}",
        "{op: explode, column: mixed, on_error: clear}, {op: sort, by: key}, {op: deduplicate, columns: [key, mixed]}",
        "{op: sample, count: 40}",
        "{op: sample, share: 0.3, by: kind}",
        "{op: merge_rare, column: key, keep: 20, fewer_than: 3}",
        "{op: deduplicate, column: key}, {op: sort, by: -at}, {op: formula, column: q, expression: 1 / n}, {op: top, count: 50}"
      })
  void aTinyBudgetGivesWhatAHugeOneGives(String steps) throws IOException {
    Random random = new Random(steps.hashCode());
    Path input =
        Files.write(
            folder.resolve("in.jsonl"), Stream.generate(() -> record(random)).limit(ROWS).toList());
    // With a folder that is not there, any use of the disk fails.
    Path nowhere = folder.resolve("nowhere");
    Result expected = run(steps, input, new SpillSpace(AMPLE, nowhere));
    assertThat(expected.rows).isNotEmpty();
    assertThat(expected.rejectedRows).isNotEmpty().isSorted();
    assertThat(expected.counts.rejected()).isEqualTo(Set.copyOf(expected.rejectedRows).size());
    for (long memory :
        new long[] {1, 1_000 + random.nextInt(4_000), 10_000 + random.nextInt(90_000)}) {
      assertThat(run(steps, input, new SpillSpace(memory, folder)))
          .as("with %d bytes", memory)
          .isEqualTo(expected);
    }
    assertThatThrownBy(() -> run(steps, input, new SpillSpace(1, nowhere)))
        .isInstanceOf(DataFailure.class)
        .hasMessageContaining("temporary files");
  }

  @ParameterizedTest
  @ValueSource(longs = {AMPLE, 1, 400})
  void deduplicateForgetsTheRowsThatChangeEventsTakeAway(long memory) throws IOException {
    List<String> events =
        Stream.of(
                "c a", "c b", "c c", "c a", "d a", "c a", "c b", "t -", "c b", "c b", "d b", "c c",
                "c b")
            .map("{'op':'%1$.1s','before':{'id':'%1$s'},'after':{'id':'%1$s'}}"::formatted)
            .map(event -> event.replaceAll("'. ", "'").replace('\'', '"'))
            .toList();
    Path input = Files.write(folder.resolve("in.jsonl"), events);
    Flow flow =
        Flow.parse(
            "{name: trial, source: {file: in, envelope: debezium}, steps: [{op: deduplicate}]}");
    List<String> rows = new ArrayList<>();

    try (RowSource source = new ChangeSource(FileFormats.read(input, flow.source(0).options()))) {
      Plan plan =
          Plan.compile(flow, source.rowSchema(), Environment.bounded(Datasets.of(Map.of())));
      new Run(
              RunSources.of(source),
              List.of(collecting(rows)),
              rejected -> rows.add(rejected.record()),
              new RunMeter())
          .through(plan, new SpillSpace(memory, folder));
    }

    assertThat(String.join("", rows).replaceAll("\\W|id", "")).isEqualTo("abcabcb");
  }

  @Test
  void aRowRejectedAfterASpillHasItsNumberAndRecordAndOthersTheirSpelling() throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "n,x\n2,1e2\n0,NA\nshort\n1,1.50\n");
    Result result =
        run(
            "{op: sort, by: n}, {op: assert, expression: n > 0}, {op: formula, column: both, expression: 'concat(n, x)'}, {op: select, column: both}",
            input,
            new SpillSpace(1, folder));
    assertThat(result.rows).containsExactly("{\"both\":\"11.50\"}", "{\"both\":\"21e2\"}");
    assertThat(result.rejectedRows).containsExactly(2L, 3L);
    assertThat(result.rejects.get(0)).contains("NA");
    assertThat(result.counts).isEqualTo(new Counts(4, 2, 0, 2, 0));
  }

  @Test
  void countsAreOfSourceRecordsWhateverBecomesOfTheirGroups() throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "k,v\na,0\na,0\nb,1\nc,2\nd,3\n");
    Result result =
        run(
            "{op: filter, drop: v == 3}, {op: aggregate, by: k, values: {q: 1 / sum(v)}}, {op: top, count: 1}",
            input,
            new SpillSpace(1, folder));
    assertThat(result.rows).containsExactly("{\"k\":\"b\",\"q\":1}");
    assertThat(result.rejects)
        .singleElement()
        .asString()
        .contains("division by zero", "\"k\":\"a\"");
    assertThat(result.counts).isEqualTo(new Counts(5, 4, 1, 0, 0));
  }

  private static String record(Random random) {
    String number =
        pick(random, "1e1", "1.50", "null", random.nextInt(100) + ".25", "" + random.nextInt(9));
    return random.nextInt(60) == 0
        ? "{\"broken\""
        : "{\"key\":%s,\"kind\":%s,\"n\":%s,\"mixed\":%s,\"at\":%s%s}"
            .formatted(
                random.nextInt(20) == 0 ? "null" : random.nextInt(200),
                pick(random, "\"a\"", "\"b\"", "\"é\"", "null"),
                random.nextInt(30) == 0 ? "\"three\"" : number,
                pick(
                    random,
                    number,
                    "true",
                    "\"t" + random.nextInt(50) + "\"",
                    "[1,2]",
                    "{\"a\":null}"),
                random.nextInt(30) == 0
                    ? "null"
                    : "\"" + Instant.ofEpochSecond(random.nextInt(7_200)) + "\"",
                pick(random, "", "", ",\"more\":1"));
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Result run(String steps, Path input, SpillSpace space) {
    Flow flow = Flow.parse("name: trial\nsource: {file: in}\nsteps: [" + steps + "]");
    List<String> rows = new ArrayList<>();
    List<Long> rejectedRows = new ArrayList<>();
    List<String> rejects = new ArrayList<>();
    RejectSink rejectSink =
        rejected -> {
          rejects.add(rejected.toString());
          if (rejected.row() != RejectSink.NO_ROW) {
            rejectedRows.add(rejected.row());
          }
        };
    try (RowSource source = FileFormats.read(input, flow.source(0).options())) {
      Plan plan =
          Plan.compile(flow, source.rowSchema(), Environment.bounded(Datasets.of(Map.of())));
      Counts counts =
          new Run(RunSources.of(source), List.of(collecting(rows)), rejectSink, new RunMeter())
              .through(plan, space);
      return new Result(rows, rejectedRows, rejects, counts);
    }
  }

  private static RowSink collecting(List<String> rows) {
    return new ForwardingSink(
        row -> {
          ByteSink json = new ByteSink(64);
          new JsonRowWriter().write(row, json);
          rows.add(new String(json.toArray(), UTF_8));
        });
  }
}
