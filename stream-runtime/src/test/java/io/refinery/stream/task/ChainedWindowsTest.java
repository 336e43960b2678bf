package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps that go by time below one another, on a topic against a file. */
class ChainedWindowsTest {
  private static final Instant START = Instant.parse("2020-03-01T10:00:00Z");
  private static final String SUMS =
      "{op: aggregate, by: k, window: {%s, time: at}, values: {n: sum(v)}}, ";
  private static final String TOP = "{op: top, by: window_start, order: -n, count: 2}";

  private Tasks tasks = new Tasks(3);

  static Stream<Arguments> chains() {
    return Stream.of("size: 20s", "size: 30s, every: 10s", "gap: 9s")
        .flatMap(
            window ->
                Stream.of(
                        "{op: top, by: window_start, order: [-n, k], count: 2}",
                        "{op: rank, by: window_start, order: -n}",
                        "{op: aggregate, by: window_start, values: {most: max(n), mid: median(n)}}, {op: running, time: window_start, within: 1m, values: {all: sum(most)}}",
                        "{op: aggregate, window: {size: 1m, time: window_start, grace: 0s}, values: {n: sum(n)}}, {op: aggregate, window: {size: 2m, time: window_end}, values: {n: max(n)}}",
                        "{op: formula, column: t, expression: window_start}, {op: add_to_date, column: t, amount: -1, unit: day}, {op: aggregate, by: k, window: {size: 1m, time: t}, values: {n: sum(n)}}")
                    .map(below -> Arguments.of(SUMS.formatted(window) + below)));
  }

  @ParameterizedTest
  @MethodSource("chains")
  void noRowOfAWindowIsLateForTheNextStep(String steps) {
    Random random = new Random(steps.length());
    List<String> file = rows(random, 600);
    tasks.publish(steps);
    Backlog backlog = new Backlog(tasks, random);
    backlog.spread("in", 3, file);
    backlog.deliver();
    tasks.pass(Duration.ofSeconds(2));
    int beforeQuiet = tasks.written.size();
    tasks.pass(Duration.ofMinutes(7));

    assertThat(tasks.rejected).isEmpty();
    assertThat(tasks.values()).containsExactlyInAnyOrderElementsOf(OnAFile.run(steps, file));
    assertThat(beforeQuiet).isGreaterThan(tasks.written.size() / 3);
    assertThat(tasks.isTicking()).isFalse();
  }

  @Test
  void ofWindowsThatTieTopKeepsThoseThatAFileWould() {
    String steps = SUMS.formatted("size: 1m") + TOP;
    List<String> file = IntStream.range(0, 200).mapToObj(n -> row(n * 7 % 10, 1, n)).toList();
    tasks.publish(steps);
    file.forEach(row -> tasks.read(0, tasks.now, row));
    tasks.pass(Duration.ofMinutes(7));

    assertThat(tasks.values()).containsExactlyInAnyOrderElementsOf(OnAFile.run(steps, file));
  }

  @Test
  void aWindowOfManyGroupsIsRankedInSeveralTurns() {
    String steps =
        SUMS.formatted("size: 1m") + "{op: rank, by: window_start, order: n, ties: dense}";
    List<String> file = IntStream.range(0, 2_500).mapToObj(n -> row(n, n / 3, 0)).toList();
    tasks.publish(steps);
    file.forEach(row -> tasks.read(0, tasks.now, row));
    tasks.pass(Duration.ofMinutes(7));

    assertThat(new HashSet<>(tasks.values()))
        .hasSize(2_500)
        .isEqualTo(new HashSet<>(OnAFile.run(steps, file)));
  }

  @Test
  void stepsThatAreRemovedTogetherEndInTheirOrder() {
    String steps = SUMS.formatted("size: 1h") + TOP;
    List<String> file = IntStream.range(0, 30).mapToObj(n -> row(n, n, n)).toList();
    tasks.publish(steps);
    file.forEach(row -> tasks.read(0, tasks.now, row));
    tasks.pass(Duration.ofSeconds(1));
    tasks.publish("");
    tasks.pass(Duration.ofSeconds(6));

    assertThat(tasks.values()).containsExactlyInAnyOrderElementsOf(OnAFile.run(steps, file));
    assertThat(tasks.storedEntries()).isEqualTo(3);
    assertThat(tasks.isTicking()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        TOP,
        "{op: aggregate, window: {size: 1m, time: at}, values: {n: count()}}, {op: truncate_date, column: window_start, unit: hour}, "
            + TOP
      })
  void topNeedsTheStartsThatWindowsAboveItHaveGiven(String steps) {
    assertThatThrownBy(() -> tasks.publish(steps))
        .hasMessageContaining("top needs input that has an end");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7, 60})
  void aRunningFigureIsOfTheRowsWithinItsSpan(int within) {
    Random random = new Random(within);
    List<int[]> events = new ArrayList<>();
    for (int n = 0; n < 500; n++) {
      // No two have the same time, as rows of different partitions have no order.
      events.add(new int[] {random.nextInt(3), random.nextInt(20), n / 8 * 8 + 7 - n % 8});
    }
    List<String> file = events.stream().map(each -> row(each[0], each[1], each[2])).toList();
    List<String> expected = new ArrayList<>();
    for (int[] own : events) {
      List<Integer> span =
          events.stream()
              .filter(each -> each[0] == own[0] && each[2] <= own[2] && each[2] >= own[2] - within)
              .sorted(Comparator.comparing(each -> each[2]))
              .map(each -> each[1])
              .toList();
      expected.add(
          row(own[0], own[1], own[2])
              .replace(
                  "}",
                  ",'n':%d,'sum':%d,'most':%d,'kinds':%d,'a':%d}"
                      .formatted(
                          span.size(),
                          span.stream().reduce(0, Integer::sum),
                          Collections.max(span),
                          Set.copyOf(span).size(),
                          span.get(0))));
    }
    String running =
        "{op: running, by: k, time: at, within: %ds, values: {n: count(), sum: sum(v), most: max(v), kinds: count_distinct(v), a: first(v)}}"
            .formatted(within);
    tasks.publish(running);
    Backlog backlog = new Backlog(tasks, random);
    backlog.spread("in", 3, file);
    backlog.deliver();
    tasks.pass(Duration.ofSeconds(30));

    assertThat(OnAFile.run(running, file)).isEqualTo(expected);
    assertThat(tasks.values()).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aRunningFigureForgetsAGroupWhoseRowsHaveAllPassed() {
    tasks = new Tasks(1);
    tasks.publish("{op: running, by: k, time: at, within: 5s, values: {most: max(v)}}");
    IntStream.range(0, 1_000).forEach(n -> tasks.read(0, tasks.now, row(n, n, n)));
    tasks.read(0, tasks.now, row(1, 1, 1));
    tasks.pass(Duration.ZERO);

    assertThat(tasks.storedEntries()).isLessThan(100);
    assertThat(tasks.openRejects(0)).singleElement().asString().contains("the row is late");
  }

  private static List<String> rows(Random random, int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> row(random.nextInt(6), random.nextInt(100), n - random.nextInt(10)))
        .toList();
  }

  private static String row(int key, int value, int second) {
    return "{'k':%d,'v':%d,'at':'%s'}".formatted(key, value, START.plusSeconds(second));
  }
}
