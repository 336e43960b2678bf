package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettlement;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsTest {
  private static final String MINUTES =
      "{op: aggregate, by: k, window: {size: 1m, grace: 0s, time: at}, values: {n: count()}}";
  private static final String TEN =
      "{'k':'a','window_start':'2020-03-01T10:00:00Z','window_end':'2020-03-01T10:01:00Z'";

  /** Long enough for the last row to be believed on its own. */
  private static final Duration IDLE = Duration.ofSeconds(13);

  private Tasks tasks = new Tasks(1);

  @Test
  void aRowFarAheadOfTheClockIsRejectedAndClosesNothing() {
    tasks.publish(MINUTES);
    read(0, "10:00:01");
    tasks.read(0, tasks.now, "{'k':'a','at':'2099-01-01T00:00:00Z'}");
    read(0, "10:00:02", "10:01:00");
    tasks.pass(IDLE);

    assertThat(tasks.values()).containsExactly(TEN + ",'n':2}");
    assertThat(tasks.written.get(0).timestamp()).isBetween(tasks.now - IDLE.toMillis(), tasks.now);
    assertThat(reasons()).singleElement().asString().contains("far ahead of the clock");
    assertThat(tasks.counts()).isEqualTo(new Counts(4, 3, 0, 1, 0));
  }

  @Test
  void aRowALittleAheadClosesNoWindowBeforeItsEndByTheClock() {
    tasks.now = Instant.parse("2020-03-01T10:00:05Z").toEpochMilli();
    tasks.publish(MINUTES);
    read(0, "10:00:01", "10:30:00");
    tasks.pass(Duration.ofSeconds(30));
    read(0, "10:00:35");
    tasks.pass(Duration.ofSeconds(30));

    assertThat(tasks.values()).containsExactly(TEN + ",'n':2}");
  }

  @Test
  void aRowPastTheGraceIsRejectedEvenInABacklog() {
    tasks.publish(MINUTES.replace("0s, time: at}", "10s, time: at}, on_error: fail"));
    read(0, "10:00:01", "10:01:09", "10:01:09", "10:01:09", "10:01:09", "10:00:02");
    read(0, "10:01:10", "10:01:10", "10:01:10", "10:01:10", "10:00:03");
    tasks.pass(IDLE);
    assertThat(tasks.values()).containsExactly(TEN + ",'n':2}");
    assertThat(reasons()).containsExactly("the row is late: its window has closed");
    assertThat(tasks.counts()).isEqualTo(new Counts(11, 10, 0, 1, 0));
  }

  @Test
  void aSilentPartitionHoldsWindowsOpenUntilItIsCaughtUp() {
    tasks = new Tasks(2);
    tasks.publish(MINUTES.replace("at}", "at, quiet: 1h}"));
    read(0, "10:00:01", "10:05:00");
    for (int minute = 0; minute < 10; minute++) {
      tasks.now += 60_000;
      tasks.pass(Duration.ZERO);
    }
    assertThat(tasks.written).isEmpty();

    tasks.pass(Duration.ofSeconds(12));
    assertThat(tasks.values()).containsExactly(TEN + ",'n':1}");
  }

  @Test
  void aBurstAfterALullWaitsForEveryPartition() {
    tasks = new Tasks(2);
    tasks.publish(MINUTES);
    read(0, "10:00:01");
    tasks.pass(Duration.ofMinutes(1));
    read(0, "10:00:02", "10:09:00");
    tasks.pass(Duration.ofSeconds(3));
    read(1, "10:00:03", "10:09:00");
    tasks.pass(IDLE);

    assertThat(tasks.values()).containsExactly(TEN + ",'n':3}");
  }

  @Test
  void theClockClosesTheLastWindowsOfAQuietTopicAndNoOthers() {
    tasks.publish(MINUTES);
    read(0, "10:00:01");
    tasks.pass(Duration.ofMinutes(4));
    assertThat(tasks.written).isEmpty();

    tasks.pass(Duration.ofMinutes(20));
    assertThat(tasks.values()).containsExactly(TEN + ",'n':1}");
    assertThat(tasks.isTicking()).isFalse();
    read(0, "10:01:00");
    tasks.finish();
    assertThat(tasks.counts().rejected()).isZero();
  }

  @Test
  void openWindowsOutlastAnEditAndGoThroughItsLaterSteps() {
    tasks.publish(MINUTES.replace("by: k", "by: [k, j]"));
    read(0, "10:00:01");
    tasks.finish();
    tasks.publish(
        MINUTES.replace("by: k", "by: [j, k]").replace("n: count()", "m: count() * 10")
            + ", {op: drop, column: j}");
    read(0, "10:00:02", "10:01:00");
    tasks.pass(IDLE);

    assertThat(tasks.values()).containsExactly(TEN + ",'m':20}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "{op: aggregate, by: k, window: {size: 2m, time: at}, values: {n: count()}}"})
  void anEditThatEndsTheStepWritesItsOpenWindowsAsTheyStand(String edited) {
    tasks.publish(MINUTES + ", {op: formula, column: old, expression: true}");
    read(0, "10:00:01", "10:00:02");
    tasks.publish(edited);
    tasks.finish();
    tasks.restart(0);
    tasks.pass(Duration.ofSeconds(5));

    assertThat(tasks.values()).containsExactly(TEN + ",'n':2,'old':true}");
    assertThat(tasks.isTicking()).isFalse();
  }

  @Test
  void aWindowsRowThatALaterStepRejectsIsInNoCountAndCanBeReplayed() {
    tasks.publish(MINUTES + ", {op: assert, that: n > 1}");
    read(0, "10:00:01", "10:01:00");
    tasks.pass(IDLE);
    assertThat(tasks.rejected).containsExactly(TEN + ",'n':1}");
    assertThat(tasks.counts()).isEqualTo(new Counts(2, 2, 0, 0, 0));

    tasks.publish(MINUTES + ", {op: lag, column: n}");
    replay(tasks.rejectOfWindow(0, 1));
    assertThat(tasks.values()).containsExactly(TEN + ",'n':1,'n_lag':null}");
    assertThat(tasks.rejectOfWindow(0, 1)).isNull();
    assertThat(tasks.counts()).isEqualTo(new Counts(2, 2, 0, 0, 0));
  }

  @Test
  void aWindowWhoseValueFailedIsNotWrittenWithoutItByAReplay() {
    tasks.publish(MINUTES.replace("count()", "1 / (count() - 1)"));
    read(0, "10:00:01", "10:01:00");
    tasks.pass(IDLE);
    replay(tasks.rejectOfWindow(0, 1));

    assertThat(tasks.rejected).containsExactly(TEN + "}");
    assertThat(tasks.written).isEmpty();
    assertThat(tasks.rejectOfWindow(0, 1).getWhy().getColumn()).isEqualTo("n");
  }

  @Test
  void aWindowThatFailsTheFlowWaitsForTheNextVersion() {
    tasks.publish(MINUTES + ", {op: assert, that: n > 1, on_error: fail}");
    read(0, "10:00:01", "10:01:00");
    tasks.pass(IDLE);
    assertThat(tasks.positions().failure().orElseThrow()).contains("window:aggregate/0/");

    tasks.publish(MINUTES);
    tasks.pass(IDLE);
    assertThat(tasks.values()).containsExactly(TEN + ",'n':1}");
    assertThat(tasks.positions().failure()).isEmpty();
  }

  @Test
  void aReplayDoesNotCountAgainTheRowsOfItsRecordThatWereCounted() {
    String rest = "{op: explode, column: v}, {op: convert, column: v, to: integer%s}, " + MINUTES;
    tasks.publish(rest.formatted(""));
    tasks.read(0, tasks.now, "{'k':'a','at':'2020-03-01T10:00:01Z','v':['1','x']}");
    tasks.finish();
    tasks.publish(rest.formatted(", on_error: clear"));
    replay(tasks.openRejects(0).get(0));
    tasks.pass(Duration.ofMinutes(6));

    assertThat(tasks.values()).containsExactly(TEN + ",'n':2}");
  }

  @Test
  void aRowThatWouldTakeItsWindowPastTheLimitLeavesNoTrace() {
    tasks.publish(MINUTES.replace("{n: count()}", "{n: count(), longest: length(last(text))}"));
    String row = "{'k':'a','at':'2020-03-01T10:00:01Z','text':'%s'}";
    tasks.read(0, tasks.now, row.formatted("x"));
    tasks.read(0, tasks.now, row.formatted("x".repeat(Limits.KEY_STATE_BYTES)));
    tasks.read(0, tasks.now, row.formatted("x".repeat(Limits.KEY_STATE_BYTES - 1_000)));
    tasks.read(0, tasks.now, row.formatted("xx"));
    tasks.pass(Duration.ofMinutes(6));

    assertThat(tasks.values()).containsExactly(TEN + ",'n':3,'longest':2}");
    assertThat(tasks.counts()).isEqualTo(new Counts(4, 3, 0, 1, 0));
  }

  @Test
  void aTombstoneDeletesNoWindow() {
    tasks.publish(MINUTES);
    tasks.read(0, tasks.now, "a", null);
    tasks.finish();

    assertThat(tasks.written).isEmpty();
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 0, 1, 0, 0));
  }

  @Test
  void rowsThatAFailureHoldsAreNotLateAfterIt() {
    tasks = new Tasks(2);
    String convert = "{op: convert, column: v, to: integer, on_error: %s}, " + MINUTES;
    tasks.publish(convert.formatted("fail"));
    tasks.read(0, tasks.now, "{'k':'a','at':'2020-03-01T10:00:00Z','v':'x'}");
    read(0, "10:00:01", "10:02:00");
    read(1, "10:00:02", "10:02:00");
    Random random = new Random(1);
    IntStream.range(0, 50).forEach(n -> tasks.stir(random));
    tasks.publish(convert.formatted("clear"));
    tasks.pass(IDLE);

    assertThat(tasks.values()).containsExactly(TEN + ",'n':3}");
  }

  @Test
  void manyWindowsCloseAFewAtATime() {
    tasks.publish(MINUTES);
    for (int key = 0; key < 5_000; key++) {
      tasks.read(0, tasks.now, "{'k':" + key + ",'at':'2020-03-01T10:00:00Z'}");
    }
    read(0, "10:01:00", "10:01:00", "10:01:00", "10:01:00");
    tasks.finish();
    tasks.tick(0);
    tasks.shuffle(0);
    assertThat(tasks.written).hasSizeBetween(1, 2_000);

    tasks.restart(0);
    tasks.pass(IDLE);
    assertThat(tasks.values()).hasSize(5_000).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({"50, 1", "90, 0"})
  void keptValuesWorkUpToTheLimitAndLeaveNothingBehind(int rows, int written) {
    tasks.publish(
        MINUTES.replace("count()", "count(), all: list(v)") + ", {op: drop, column: all}");
    String filler = "x".repeat(100_000);
    for (int n = 0; n < rows; n++) {
      tasks.read(0, tasks.now, "{'k':'a','at':'2020-03-01T10:00:00Z','v':'" + n + filler + "'}");
    }
    tasks.pass(Duration.ofMinutes(6));

    assertThat(tasks.values()).isEqualTo(Collections.nCopies(written, TEN + ",'n':50}"));
    assertThat(tasks.rejected).hasSize(1 - written);
    tasks.now += Duration.ofDays(1).toMillis();
    tasks.pass(IDLE);
    tasks.sweep();
    tasks.finish();
    assertThat(tasks.storedEntries()).isEqualTo(1);
  }

  @Test
  void aFlowWithoutWindowsStoresNothingAndHasNoTicks() {
    tasks.publish("{op: trim, column: k}");
    read(0, "10:00:01");

    assertThat(tasks.isTicking()).isFalse();
    assertThat(tasks.storedEntries()).isZero();
  }

  private void read(int partition, String... times) {
    for (String time : times) {
      tasks.read(partition, tasks.now, "{'k':'a','at':'2020-03-01T" + time + "Z'}");
    }
  }

  private void replay(StoredReject reject) {
    StoredChoice choice = new StoredChoice(reject.getSource().getRow(), 0, null, false);
    tasks.order(0, new StoredSettlement("order", false, 1, Map.of(), List.of(choice)));
    tasks.finish();
  }

  private List<String> reasons() {
    return tasks.openRejects(0).stream().map(reject -> reject.getWhy().getReason()).toList();
  }
}
