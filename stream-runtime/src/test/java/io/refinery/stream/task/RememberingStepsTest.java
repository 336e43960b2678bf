package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.value.Keys;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.version.StateResets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RememberingStepsTest {
  private static final String TOTAL =
      "{op: running, by: k, values: {total: sum(v), rows: count()}}";

  private final Tasks tasks = new Tasks(3);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: fill_missing, column: v, carry: previous, by: k}",
        "{op: lag, column: v, by: k, offset: 2}",
        TOTAL,
        "{op: lag, column: v, by: k}, {op: fill_missing, column: v_lag, carry: previous, by: k}, "
            + TOTAL
      })
  void aTopicGivesTheRowsOfAFile(String steps) {
    Random random = new Random(3);
    List<String> rows = new ArrayList<>();
    tasks.publish(steps);
    for (int n = 0; n < 400; n++) {
      int key = random.nextInt(12);
      Object value = random.nextInt(4) == 0 ? null : random.nextInt(100);
      rows.add("{'n':%d,'k':%d,'v':%s}".formatted(n, key, value));
      tasks.read(key % 3, tasks.now, rows.get(n));
      tasks.stir(random);
    }
    tasks.finish();

    assertThat(tasks.values()).hasSize(400).hasSameElementsAs(OnAFile.run(steps, rows));
  }

  @Test
  void intoGivesTheValuesSoFarEvenBeyondAnotherKeyedStep() {
    tasks.publish(
        "{op: aggregate, by: k, into: all, values: {total: sum(v)}}, {op: deduplicate, column: v, within: 1h},"
            + " {op: formula, column: sum, expression: \"key('Constants.all.total')\"},"
            + " {op: formula, column: timed, expression: record_time() is not null}");
    read("{'k':1,'v':2}", "{'k':2,'v':5}", "{'k':1,'v':2}", "{'k':1,'v':3}");

    assertThat(tasks.values())
        .containsExactly(
            "{'k':1,'v':2,'sum':2,'timed':true}",
            "{'k':2,'v':5,'sum':5,'timed':true}",
            "{'k':1,'v':3,'sum':7,'timed':true}");
  }

  @Test
  void intoWithAWindowStartsAfreshInEach() {
    tasks.publish(
        "{op: aggregate, window: {size: 1d, time: at}, into: day, values: {n: count()}},"
            + " {op: formula, column: at, expression: \"key('Constants.day.n')\"}");
    read("{'at':'2020-01-01'}", "{'at':'2020-01-02'}", "{'at':'2020-01-01'}", "{'at':null}");

    assertThat(tasks.values()).containsExactly("{'at':1}", "{'at':1}", "{'at':2}");
    assertThat(tasks.counts().rejected()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{op: trim, column: k}, {op: running, by: k, values: {total: sum(v), rows: count()}} | 3",
        "{op: running, by: K, retention: 1h, values: {n: 'COUNT( )', total: 'sum((v)) + 0 * count()'}} | 3",
        "{op: running, by: k, values: {total: sum(v + 0), rows: count()}} | 2",
        "{op: running, by: [k, j], values: {total: sum(v), rows: count()}} | 2",
        "{op: running, id: other, by: k, values: {total: sum(v), rows: count()}} | 2"
      })
  void anEditKeepsTheStateUnlessItChangesWhatTheStateMeans(String edited, int total) {
    tasks.publish(TOTAL);
    read("{'k':'a','v':1}");
    assertThat(StateResets.between(flow(TOTAL), flow(edited))).hasSize(total == 3 ? 0 : 1);
    tasks.publish(edited);
    read("{'k':'a','v':2}");

    assertThat(tasks.values().get(1)).contains("'total':" + total);
  }

  @Test
  void aFigureOutlastsTheEditsOfOthersAndNoneComesBackStale() {
    String sum = "{op: running, values: {total: sum(v)%s}}, {op: drop, column: v}";
    tasks.publish(sum.formatted(""));
    IntStream.range(0, 100).forEach(n -> read("{'v':1}"));
    tasks.publish(sum.formatted(", n: count(), mean: sum(v) / count()"));
    IntStream.range(0, 10).forEach(n -> read("{'v':1}"));
    tasks.publish(sum.formatted(""));
    read("{'v':1}");
    tasks.publish(sum.formatted(", n: count()"));
    read("{'v':1}");

    assertThat(tasks.values().subList(109, 112))
        .containsExactly("{'total':110,'n':10,'mean':1}", "{'total':111}", "{'total':112,'n':1}");
    assertThat(StateResets.between(flow(sum.formatted("")), flow(sum.formatted(", n: count()"))))
        .isEmpty();
  }

  @Test
  void keysFallToTheTasksThatKafkasHashGaveThemInTheFirstRelease() {
    Random random = new Random(1);
    for (int length = 0; length < 200; length++) {
      byte[] key = new byte[length];
      random.nextBytes(key);
      assertThat(TaskContext.hashOf(key)).isEqualTo(Utils.murmur2(key));
    }
  }

  @Test
  void aRowOfTheVersionBeforeAnEditFindsItsFiguresAndLeavesTheNewOnes() {
    String figures =
        "{op: running, by: k, values: {total: sum(v), %s}}, {op: drop, columns: [k, v]}";
    tasks.publish(figures.formatted("top: max(v)"));
    read("{'k':'a','v':9}");
    int owner = Utils.toPositive(Utils.murmur2(Keys.of(List.of("a"), false))) % 3;
    tasks.read((owner + 1) % 3, tasks.now, "{'k':'a','v':1}");
    tasks.publish(figures.formatted("n: count()"));
    tasks.read(owner, tasks.now, "{'k':'a','v':2}");
    tasks.finish();
    read("{'k':'a','v':3}");

    assertThat(tasks.values().subList(1, 4))
        .containsExactly("{'total':11,'n':1}", "{'total':12,'top':9}", "{'total':15,'n':2}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{op: running, by: k, values: {x: count()}} | {'k':1,'x':1}",
        "{op: lag, column: k, into: x} | {'k':1,'x':null}",
        "{op: deduplicate, column: k, within: 1h} | {'k':1}"
      })
  void aRollbackDoesNotBringBackStateThatHasMissedRows(String step, String afresh) {
    for (String steps : List.of(step, "", step)) {
      tasks.publish(steps);
      read("{'k':1}");
    }

    assertThat(tasks.values()).containsExactly(afresh, "{'k':1}", afresh);
  }

  @Test
  void composedAndDecomposedLettersShareTheirState() {
    tasks.publish(TOTAL);
    read("{'k':'Zo\u00EB','v':1}");
    read("{'k':'Zoe\u0308','v':2}");

    assertThat(tasks.values().get(1)).contains("'total':3");
  }

  @Test
  void stateThatWasStoredUnderDecomposedLettersCarriesOnThroughEdits() {
    tasks.asReleased = true;
    tasks.publish(TOTAL);
    read("{'k':'Zoe\u0308','v':1}");
    tasks.asReleased = false;
    tasks.publish("{op: trim, column: k}, " + TOTAL);
    tasks.publish(TOTAL);
    read("{'k':'Zoe\u0308','v':2}");

    assertThat(tasks.values().get(1)).contains("'total':3");
  }

  @Test
  void stateThatAReleasedRollbackHadBroughtBackCarriesOn() {
    tasks.asReleased = true;
    List.of(TOTAL, "", TOTAL).forEach(tasks::publish);
    read("{'k':'a','v':1}");
    tasks.asReleased = false;
    tasks.publish("{op: trim, column: k}, " + TOTAL);
    read("{'k':'a','v':2}");

    assertThat(tasks.values().get(1)).contains("'total':3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 300})
  void aBatchThatComesTwiceIsWrittenOnceInWhateverOrder(int secondsApart) {
    String step = "{op: deduplicate, column: k, within: 1m, time: at}";
    Random random = new Random(secondsApart);
    List<String> batch = new ArrayList<>();
    for (int n = 0; n < 400; n++) {
      batch.add(
          "{'k':%d,'at':'%s'}".formatted(n % 2, Instant.ofEpochSecond((long) n * secondsApart)));
    }
    List<String> once = OnAFile.run(step, batch);
    List<String> twice = new ArrayList<>(batch);
    Collections.shuffle(batch, random);
    twice.addAll(batch);
    tasks.publish(step);
    for (String row : twice) {
      tasks.read(0, tasks.now, row);
      tasks.stir(random);
    }
    tasks.finish();

    assertThat(once).hasSize(secondsApart == 1 ? 14 : 400);
    assertThat(tasks.values()).isEqualTo(once).isEqualTo(OnAFile.run(step, twice));
  }

  @Test
  void aStepOfTheSameKindAboveLeavesAStepItsState() {
    String edited = "{op: running, values: {all: count()}}, " + TOTAL;
    tasks.publish(TOTAL);
    read("{'k':'a','v':1}");
    tasks.publish(edited);
    read("{'k':'a','v':2}");

    assertThat(tasks.values().get(1)).contains("'all':1,'total':3");
    assertThat(StateResets.between(flow(TOTAL), flow(edited))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{op: trim, column: k} | removes the step \"running\" and its state",
        "{op: running, by: j, values: {rows: count()}} | changes what the step remembers",
        "{op: running, by: k, values: {rows: count()}} | the aggregate calls that it removes",
        "{op: running, id: other, by: k, values: {total: sum(v), rows: count()}} | changes its id"
      })
  void aResetSaysWhy(String edited, String why) {
    assertThat(StateResets.between(flow(TOTAL), flow(edited)))
        .singleElement()
        .satisfies(reset -> assertThat(reset.message()).contains(why));
  }

  @Test
  void aNewOrderOfTheColumnsCarriesEachItsOwnValue() {
    tasks.publish("{op: fill_missing, columns: [a, b], carry: previous}");
    read("{'a':1,'b':2}");
    tasks.publish("{op: fill_missing, columns: [b, a], carry: previous}");
    read("{'a':null,'b':null}");

    assertThat(tasks.values()).containsExactly("{'a':1,'b':2}", "{'a':1,'b':2}");
  }

  @Test
  void aTotalOutlastsAnySilenceUnlessItHasARetention() {
    Tasks one = new Tasks(1);
    one.publish(TOTAL);
    for (String key : List.of("a", "b", "a")) {
      one.read(0, one.now, "{'k':'%s','v':1}".formatted(key));
      one.caughtUpTo = one.now;
      one.sweep();
      one.now += Duration.ofDays(400).toMillis();
    }

    assertThat(one.values().get(2)).contains("'total':2");
  }

  @Test
  void aGroupIsForgottenAfterItsRetention() {
    Tasks one = new Tasks(1);
    one.publish("{op: lag, column: v, by: k, retention: 1h}");
    one.read(0, one.now, "{'k':1,'v':1}");
    one.finish();
    one.now += Duration.ofHours(2).toMillis();
    one.read(0, one.now, "{'k':2,'v':1}");
    one.finish();
    one.caughtUpTo = one.now;
    one.sweep();

    assertThat(one.storedEntries()).isEqualTo(1);
  }

  @Test
  void aRowThatWouldTakeTheStatePastTheLimitIsRejected() {
    tasks.publish("{op: lag, column: v, offset: 3}, {op: formula, column: v, expression: 0}");
    String large = "{'v':'" + "x".repeat(Limits.KEY_STATE_BYTES / 2) + "'}";
    read(large, large, "{'v':'small'}");

    assertThat(tasks.counts()).isEqualTo(new Counts(3, 2, 0, 1, 0));
  }

  @Test
  void aRowWhoseKeyFallsToItsOwnTaskNeedsNoShuffle() {
    Tasks one = new Tasks(1);
    one.publish("{op: lag, column: v}, " + TOTAL);
    one.read(0, one.now, "{'k':1,'v':2}");

    assertThat(one.values()).containsExactly("{'k':1,'v':2,'v_lag':null,'total':2,'rows':1}");
  }

  @Test
  void aDroppedDuplicateDoesNotExtendThePeriod() {
    tasks.publish("{op: deduplicate, column: k, within: 1m}");
    for (int second = 0; second <= 120; second += 40) {
      tasks.read(0, tasks.now + second * 1_000L, "{'k':1,'s':" + second + "}");
    }
    tasks.finish();

    assertThat(tasks.values()).containsExactly("{'k':1,'s':0}", "{'k':1,'s':80}");
  }

  private static Flow flow(String steps) {
    return Flow.parse("{name: flow, source: {topic: in}, steps: [%s]}".formatted(steps));
  }

  private void read(String... values) {
    Stream.of(values).forEach(value -> tasks.read(0, tasks.now, value));
    tasks.finish();
  }
}
