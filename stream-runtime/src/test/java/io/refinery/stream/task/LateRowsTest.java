package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What closes a window, and what a replay does with the rows that came too late for it. */
class LateRowsTest {
  private static final Instant TEN = Instant.parse("2020-03-01T10:00:00Z");
  private static final String MINUTES =
      "{op: aggregate, by: k, window: {size: 1m, time: at}, values: {n: count()}}";
  private static final String FIGURES =
      "n: count(), total: sum(v), mid: median(v), kinds: count_distinct(v)";

  private Tasks tasks = new Tasks(1);
  private final List<String> file = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void strayTimesCloseNothingAndGetWindowsOfTheirOwn(int partitions) {
    tasks = new Tasks(partitions);
    tasks.publish(MINUTES);
    long today = Duration.between(TEN, Instant.ofEpochMilli(tasks.now)).toSeconds();
    for (int n = 0; n < 2_000; n++) {
      read(n % partitions, "a", Set.of(0, 10, 500, 501, 502).contains(n) ? today : n);
      tasks.now += 1;
      // The topic falls quiet in between, at the end of a window.
      tasks.pass(n == 1_199 ? Duration.ofMinutes(7) : Duration.ZERO);
    }
    tasks.pass(Duration.ofMinutes(7));

    assertThat(tasks.counts()).isEqualTo(new Counts(2_000, 2_000, 0, 0, 0));
    assertThat(tasks.values()).containsExactlyInAnyOrderElementsOf(OnAFile.run(MINUTES, file));
    assertThat(tasks.isTicking()).isFalse();
  }

  @Test
  void aWindowThatWasWrittenForAStrayIsNotWrittenAgainUnasked() {
    tasks.publish(MINUTES);
    read(0, "a", 0, 7_200, 1);
    tasks.pass(Duration.ofMinutes(6));
    read(0, "a", 7_201);
    read(0, "b", 7_202);
    tasks.pass(Duration.ofMinutes(6));
    assertThat(counts()).containsExactly("2", "1", "1");

    replayAll();
    assertThat(counts()).containsExactly("2", "1", "1", "2 revision 1");
  }

  @Test
  void theDefaultGraceCoversSecondsOfJitter() {
    tasks.publish(MINUTES);
    Random random = new Random(2);
    IntStream.range(0, 3_000).forEach(n -> read(0, "a", n / 10 + random.nextInt(-4, 5)));
    tasks.pass(Duration.ofMinutes(6));

    assertThat(tasks.values()).isEqualTo(OnAFile.run(MINUTES, file).stream().sorted().toList());
  }

  @Test
  void lateRowsAreReplayedIntoOneRevisionOfEachWindow() {
    tasks.publish(MINUTES);
    read(0, "a", 1, 2, 300, 301, 302, 303, 3, 4, 70);
    tasks.pass(Duration.ZERO);
    assertThat(tasks.counts().rejected()).isEqualTo(3);

    replayAll();
    read(0, "a", 5);
    tasks.restart(0);
    replayAll();
    assertThat(counts()).containsExactly("2", "4 revision 1", "1 revision 1", "5 revision 2");
    assertThat(tasks.counts()).isEqualTo(new Counts(10, 10, 0, 0, 0));
  }

  /** A target that keeps one row for each key ends up with the rows of a file. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "size: 1m | 1",
        "size: 1m, every: 25s | 3",
        "gap: 8s | 1",
        "gap: 20s | 3",
        "gap: 40s | 1"
      })
  void afterEveryReplayTheWindowsAreThoseOfAFile(String window, int partitions) {
    String aggregate =
        "{op: aggregate, by: k, window: {%s, time: at}, values: {%s}}".formatted(window, FIGURES);
    tasks = new Tasks(partitions);
    tasks.publishFlow(
        "{name: flow, source: {topic: in}, steps: [%s], targets: [{topic: out, key: 'concat(k, window_start)'}]}"
            .formatted(aggregate));
    Random random = new Random(partitions);
    long late = 0;
    for (int n = 0; n < 900; n++) {
      read(
          n % partitions,
          "k" + random.nextInt(4),
          3L * n - (random.nextInt(4) == 0 ? random.nextInt(400) : 0));
      tasks.stir(random);
      if (n % 100 == 99) {
        tasks.finish();
        late += tasks.counts().rejected();
        replayAll();
      }
    }
    tasks.pass(Duration.ofMinutes(6));

    assertThat(late).isGreaterThan(50);
    assertThat(tasks.counts().rejected()).isZero();
    assertThat(tasks.byKey("out").values())
        .containsExactlyInAnyOrderElementsOf(OnAFile.run(aggregate, file));
  }

  @Test
  void aCorrectionDoesNotReplaceALaterWindowUnderTheSameKey() {
    tasks.compacted = true;
    tasks.publish(MINUTES);
    read(0, "a", 1, 61, 62, 63, 300, 301, 302, 303, 2);
    tasks.pass(Duration.ZERO);
    replayAll();
    read(0, "a", 64);
    replayAll();

    assertThat(counts()).containsExactly("1", "3", "4 revision 1");
  }

  @Test
  void pastItsRetentionAWindowIsForgottenWithItsValuesAndTheRowStaysOpen() {
    tasks.publish(MINUTES.replace("count()}", "count(), all: list(v)}, retention: 1h"));
    IntStream.range(0, 2_000).forEach(n -> read(0, "a", 1));
    tasks.pass(Duration.ofMinutes(6));
    read(0, "a", 2);
    tasks.pass(Duration.ofMinutes(62));
    tasks.sweep();
    tasks.finish();
    replayAll();

    assertThat(tasks.written).hasSize(1);
    assertThat(reasons()).singleElement().asString().contains("is not kept any more");
    assertThat(tasks.storedEntries()).isEqualTo(1);
  }

  @Test
  void aWindowThatALaterStepHasAddedUpIsNotCorrected() {
    tasks.publish(MINUTES + ", {op: running, values: {all: sum(n)}}");
    read(0, "a", 1, 300, 301, 302, 303, 2);
    tasks.pass(Duration.ZERO);
    replayAll();

    assertThat(tasks.written).hasSize(1);
    assertThat(reasons()).singleElement().asString().contains("a later step remembers it");
  }

  @Test
  void suchAWindowIsNotKeptForTheDayThatTheLaterStepIsRemoved() {
    tasks.publish(MINUTES + ", {op: running, values: {all: sum(n)}}");
    read(0, "a", 1, 300, 301, 302, 303, 2);
    tasks.pass(Duration.ZERO);
    tasks.publish(MINUTES);
    replayAll();

    assertThat(tasks.written).hasSize(1);
    assertThat(reasons()).singleElement().asString().contains("is not kept any more");
  }

  @Test
  void aStepThatWasResetDoesNotWriteAWindowOfItsForerunnerFromOneRow() {
    tasks.publish(MINUTES);
    read(0, "a", 1, 2, 300, 301, 302, 303, 3);
    tasks.publish(MINUTES.replace("by: k", "id: anew, by: k"));
    read(0, "a", 600, 601, 602, 603);
    tasks.pass(Duration.ofSeconds(5));
    replayAll();

    assertThat(counts()).containsExactly("2", "4");
    assertThat(reasons()).hasSize(1);
  }

  @Test
  void anEditKeepsTheOpenWindowsAndLeavesANewFigureOutOfThem() {
    String values =
        MINUTES.replace("n: count()", "%s")
            + ", {op: drop, columns: [k, window_start, window_end]}";
    tasks.publish(values.formatted("top: max(v), mid: median(v)"));
    read(0, "a", 1, 2, 3);
    tasks.publish(values.formatted("all: list(v), mid: median(v), n: count() + 0 * median(v)"));
    read(0, "a", 4, 5, 61);
    tasks.pass(Duration.ofMinutes(6));

    assertThat(tasks.values())
        .containsExactly("{'all':null,'mid':2,'n':null}", "{'all':[5],'mid':5,'n':1}");
  }

  private void read(int partition, String key, long... seconds) {
    for (long second : seconds) {
      String row =
          "{'k':'%s','v':%d,'at':'%s'}".formatted(key, file.size() % 17, TEN.plusSeconds(second));
      file.add(row);
      tasks.read(partition, tasks.now, row);
    }
  }

  private void replayAll() {
    tasks.replayAll();
    tasks.pass(Duration.ZERO);
  }

  /** Each window's count, and its revision. */
  private List<String> counts() {
    return tasks.toTargets.stream()
        .map(
            record ->
                new String(record.value(), UTF_8).replaceAll(".*\"n\":(\\d+).*", "$1")
                    + record.headers().stream()
                        .filter(header -> header.key().equals("refinery.revision"))
                        .map(header -> " revision " + new String(header.value(), UTF_8))
                        .collect(Collectors.joining()))
        .toList();
  }

  private List<String> reasons() {
    return tasks.openRejects(0).stream().map(reject -> reject.getWhy().getReason()).toList();
  }
}
