package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.stored.stream.StoredReject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows on a topic against windows on a file, whatever the pace of the partitions. */
class WindowsAgreeTest {
  private static final int PARTITIONS = 4;
  private static final Instant START = Instant.parse("2020-03-01T10:00:00Z");
  private static final String FIGURES =
      "n: count(), total: sum(v), top: max(v), spread: variance(v), mid: median(v), kinds: count_distinct(v)";
  private static final String IN_ORDER =
      ", a: first(v), z: last(v), all: list(v), best: 'max_by(at, v, 3)', worst: 'min_by(at, v)'";

  static Stream<Arguments> windows() {
    return Stream.of("size: 1m", "size: 1m, every: 25s", "gap: 8s", "gap: 30s")
        .flatMap(window -> Stream.of(1, 2, 3).map(seed -> Arguments.of(window, seed)));
  }

  /** Seed 1 gives each group one partition, so that its rows have an order. */
  @ParameterizedTest
  @MethodSource("windows")
  void aBacklogWithRestartsAndEditsGivesTheRowsOfAFile(String window, int seed) {
    Random random = new Random(seed);
    String aggregate =
        "{op: aggregate, by: [k, j], window: {%s, time: at, grace: 10s}, values: {%s}}"
            .formatted(window, seed == 1 ? FIGURES + IN_ORDER : FIGURES);
    List<String> file = new ArrayList<>();
    List<Deque<String>> backlog =
        Stream.<Deque<String>>generate(ArrayDeque::new).limit(PARTITIONS).toList();
    for (int n = 0; n < 1_200; n++) {
      int key = random.nextInt(8);
      Instant at = START.plusSeconds(n).minusNanos(random.nextInt(10) * 999_000_111L);
      file.add(
          "{'id':%d,'k':%d,'j':'x','v':%d,'at':'%s'}".formatted(n, key, random.nextInt(20), at));
      backlog.get(seed == 1 ? key % PARTITIONS : random.nextInt(PARTITIONS)).add(file.get(n));
    }
    List<String> versions =
        List.of(
            aggregate,
            "{op: deduplicate, column: id, within: 1h}, " + aggregate,
            aggregate + ", {op: deduplicate, within: 1h}",
            aggregate.replace("grace: 10s", "grace: 1m"));
    Tasks tasks = new Tasks(PARTITIONS);
    tasks.publish(aggregate);
    while (backlog.stream().anyMatch(rows -> !rows.isEmpty())) {
      int partition = random.nextInt(PARTITIONS);
      for (int n = random.nextInt(40 * partition + 10);
          n > 0 && !backlog.get(partition).isEmpty();
          n--) {
        tasks.read(partition, tasks.now, backlog.get(partition).remove());
        tasks.stir(random);
      }
      tasks.now += 20_000;
      if (random.nextInt(8) == 0) {
        tasks.publish(versions.get(random.nextInt(versions.size())));
      }
    }
    tasks.pass(Duration.ZERO);
    int closedByRows = tasks.written.size();
    tasks.pass(Duration.ofMinutes(6));

    List<String> expected = OnAFile.run(aggregate, file);
    assertThat(tasks.values()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(closedByRows).isBetween(expected.size() / 2, expected.size() - 1);
    assertThat(tasks.counts()).isEqualTo(new Counts(1_200, 1_200, 0, 0, 0));
  }

  /** The values are put aside, and their repeats weeded out, many times over. */
  @ParameterizedTest
  @ValueSource(strings = {"size: 30m", "gap: 5m"})
  void aLargeWindowGivesTheRowOfAFile(String window) {
    Random random = new Random(1);
    String aggregate =
        "{op: aggregate, window: {%s, time: at}, values: {%s, few: count_distinct(v %% 7)}}"
            .formatted(window, FIGURES);
    Tasks tasks = new Tasks(1);
    tasks.publish(aggregate);
    List<String> file = new ArrayList<>();
    for (int n = 0; n < 6_000; n++) {
      file.add("{'v':%d,'at':'%s'}".formatted(random.nextInt(4_000), START.plusMillis(200L * n)));
      tasks.read(0, tasks.now, file.get(n));
    }
    tasks.pass(Duration.ofMinutes(30));

    assertThat(tasks.values()).hasSize(1).isEqualTo(OnAFile.run(aggregate, file));
  }

  @Test
  void theRepeatsOfADistinctCountDoNotCountAgainstTheLimit() {
    String counts =
        IntStream.range(0, 40)
            .mapToObj(n -> "n" + n + ": count_distinct(v + " + n + ")")
            .collect(Collectors.joining(", "));
    Tasks tasks = new Tasks(1);
    tasks.publish("{op: aggregate, window: {size: 1m, time: at}, values: {" + counts + "}}");
    // With its 28 digits, each value takes over 30 bytes: 10 MB in all.
    for (int n = 0; n < 8_000; n++) {
      tasks.read(0, tasks.now, "{'v':1%025d.25,'at':'%s'}".formatted(n % 500, START));
    }
    tasks.pass(Duration.ofMinutes(7));

    assertThat(tasks.values()).singleElement().asString().containsPattern("n39.:500\\b");
  }

  /** Whatever is rejected as late, the rest adds up as in a file, and no window comes twice. */
  @ParameterizedTest
  @MethodSource("windows")
  void theRowsThatAreNotLateGiveTheRowsOfAFile(String window, int seed) {
    Random random = new Random(seed);
    String aggregate =
        "{op: aggregate, by: k, window: {%s, time: at}, values: {%s}}"
            .formatted(window, FIGURES + IN_ORDER);
    Tasks tasks = new Tasks(1);
    tasks.publish(aggregate);
    List<String> file = new ArrayList<>();
    for (int n = 0; n < 600; n++) {
      Instant at = START.plusSeconds(3L * n - (random.nextBoolean() ? random.nextInt(70) : 0));
      file.add("{'k':%d,'v':%d,'at':'%s'}".formatted(random.nextInt(5), n, at));
      tasks.read(0, tasks.now, file.get(n));
      tasks.stir(random);
    }
    tasks.pass(Duration.ofMinutes(6));

    List<StoredReject> late = tasks.openRejects(0);
    late.forEach(reject -> file.set((int) reject.getSource().getOffset(), "{}"));
    assertThat(late).hasSizeBetween(20, 300);
    assertThat(tasks.values()).containsExactlyInAnyOrderElementsOf(OnAFile.run(aggregate, file));
  }
}
