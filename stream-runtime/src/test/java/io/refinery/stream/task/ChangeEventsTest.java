package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.stream.ledger.Positions;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Targets that follow a table through deletes, updates and truncations. */
class ChangeEventsTest {
  private Tasks tasks = new Tasks(3);
  private long log;

  @ParameterizedTest
  @ValueSource(strings = {"column: id, ", "column: code, ", ""})
  void aRowThatIsDeletedAndComesBackIsNoDuplicate(String columns) {
    publish("{op: deduplicate, %swithin: 1h}".formatted(columns));
    String insert = "{'op':'c','after':{'id':1,'code':'a'}}";
    for (String event :
        Arrays.asList(insert, insert, "{'op':'d','before':{'id':1,'code':''}}", insert, insert)) {
      tasks.read(0, tasks.now, "{\"id\":1}", event);
    }
    tasks.finish();

    assertThat(tasks.values())
        .containsExactly("{'id':1,'code':'a'}", "null", "{'id':1,'code':'a'}");
    assertThat(tasks.counts()).isEqualTo(new Counts(5, 3, 2, 0, 0));
  }

  @Test
  void aValueThatADeleteOrAnUpdateGivesUpIsFreeForAnotherRow() {
    publish("{op: deduplicate, column: code, within: 1h}");
    Stream.of("c 1 a", "c 2 b", "c 3 a", "d 1 -", "u 2 c", "c 4 a", "c 5 b", "c 6 c")
        .map(change -> change.split(" ", -1))
        .forEach(
            words -> {
              change(words[0], Integer.parseInt(words[1]), words[2]);
              tasks.finish();
            });

    assertThat(tasks.byKey("out").values())
        .containsExactly("{'id':2,'code':'c'}", "{'id':4,'code':'a'}", "{'id':5,'code':'b'}");
  }

  @Test
  void aRowOfAPlainTopicComesBackAfterItsTombstoneOrAFiltersDelete() {
    tasks.publishFlow(
        "{name: flow, source: {topic: in}, steps: [{op: filter, keep: open}, {op: deduplicate, within: 1h}], targets: [{topic: out, filtered: delete}]}");
    String open = "{'open':true}";
    Stream.of(open, null, open, open, "{'open':false}", open)
        .forEach(value -> tasks.read(0, tasks.now, "k", value));
    tasks.finish();

    assertThat(tasks.values()).containsExactly(open, "null", open, "null", open);
  }

  /** The events come as PostgreSQL logs them by default, and the partitions at any pace. */
  @ParameterizedTest
  @CsvSource({"1, 1", "3, 2", "3, 3", "4, 4"})
  void bothKindsOfTargetEndUpEqualToTheTable(int partitions, int seed) {
    tasks = new Tasks(partitions);
    publish(
        "{op: deduplicate, within: 1h}",
        "{topic: out}, {topic: out.keyed, key: 'concat(id, code)'}");
    Random random = new Random(seed);
    Map<Integer, String> table = new TreeMap<>();
    List<Deque<Runnable>> unread =
        Stream.<Deque<Runnable>>generate(ArrayDeque::new).limit(partitions).toList();
    for (int n = 0; n < 900; n++) {
      int id = random.nextInt(30);
      boolean truncates = n % 200 == 150;
      String op = truncates ? "t" : table.containsKey(id) ? "u" : "c";
      String code = random.nextBoolean() ? "a" : "b";
      long at = ++log;
      unread.get(id % partitions).add(() -> send(op, id, code, at));
      if (truncates) {
        table.clear();
      } else {
        table.put(id, "{'id':%d,'code':'%s'}".formatted(id, code));
      }
    }
    readAtAnyPace(unread, random);

    assertThat(tasks.byKey("out").values()).containsExactlyInAnyOrderElementsOf(table.values());
    assertThat(tasks.byKey("out.keyed").values())
        .containsExactlyInAnyOrderElementsOf(table.values());
    assertThat(tasks.counts().rejected() + tasks.counts().pending()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "3, 2", "3, 3", "4, 4"})
  void aKeyThatPassesBetweenRowsOfSeveralPartitionsEndsUpWithItsLastRow(int partitions, int seed) {
    for (int round = 0; round < Integer.getInteger("rounds", 3); round++) {
      tasks = new Tasks(partitions);
      publish(
          "{op: filter, keep: active}",
          "{topic: out, key: code, filtered: delete}, {connection: db, table: copy, mode: upsert, keys: [code], filtered: delete}");
      Random random = new Random(seed + 10L * round);
      ChangingTable table = new ChangingTable(random, partitions);
      for (int changes : List.of(150, 100)) {
        table.change(changes);
        table.truncate();
      }
      table.change(20 + random.nextInt(150));
      List<Deque<Runnable>> unread =
          Stream.<Deque<Runnable>>generate(ArrayDeque::new).limit(partitions).toList();
      for (ChangingTable.Event event : table.events()) {
        unread
            .get(event.partition())
            .add(() -> tasks.read(event.partition(), tasks.now, event.key(), event.value()));
      }
      readAtAnyPace(unread, random);

      assertThat(tasks.byKey("out").values())
          .as("the topic in round %d", round)
          .containsExactlyInAnyOrderElementsOf(table.activeRows());
      assertThat(tasks.table("copy", random))
          .as("the table in round %d", round)
          .containsExactlyInAnyOrderElementsOf(table.activeRows());
      assertThat(tasks.counts().rejected() + tasks.counts().pending()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aRecordIsPendingUntilTheTaskThatOwnsItsKeyHasWrittenIt(int seed) {
    publish("", "{topic: out, key: code}");
    Random random = new Random(seed);
    long out = 0;
    for (int id = 0; id < 200; id++) {
      change("c", id, "code" + id);
      tasks.stir(random);
      Positions now = tasks.positions();
      assertThat(now.counts().out())
          .isEqualTo(now.timesOut())
          .isEqualTo(IntStream.range(0, 3).mapToLong(now::ended).sum())
          .isBetween(out, (long) tasks.values().size());
      out = now.counts().out();
    }
    tasks.finish();

    assertThat(out).as("counted while the flow was busy").isGreaterThan(100);
    assertThat(tasks.counts()).isEqualTo(new Counts(200, 200, 0, 0, 0));
    assertThat(tasks.positions().hasChangesToWrite()).isFalse();
  }

  @Test
  void aReplayedRecordIsPendingUntilItIsWrittenToo() {
    publish("{op: assert, that: id < 0}", "{topic: out, key: code}");
    IntStream.range(0, 9).forEach(n -> change("c", 3 * n, "code" + n));
    publish("", "{topic: out, key: code}");
    for (long row = 1; row <= 9; row++) {
      List<StoredChoice> one = List.of(new StoredChoice(row, 0, null, false));
      tasks.order(0, new StoredSettlement("order" + row, false, 2, Map.of(), one));
    }

    assertThat(tasks.values()).hasSizeLessThan(9);
    assertThat(tasks.counts().out()).isLessThanOrEqualTo(tasks.values().size());
    tasks.finish();
    assertThat(tasks.counts()).isEqualTo(new Counts(9, 9, 0, 0, 0));
  }

  @Test
  void theLedgerShowsATruncationUntilEveryTaskHasDeletedItsKeys() {
    publish("");
    IntStream.range(0, 7_000).forEach(n -> change("c", 3 * n + 1, "a"));
    change("t", 0, "-");
    while (tasks.positions().hasChangesToWrite()) {
      IntStream.range(0, 3).forEach(tasks::shuffle);
    }

    assertThat(tasks.byKey("out")).isEmpty();
  }

  @Test
  void aTruncationTakesTheRowsOfASnapshotThatReadTheTableLater() {
    publish("");
    String source = "'source':{'table':'t','snapshot':'true','ts_ms':9,'lsn':1}";
    tasks.read(1, tasks.now, "{\"id\":1}", "{'op':'r','after':{'id':1}," + source + "}");
    send("t", 0, "-", 2);
    tasks.finish();

    assertThat(tasks.values()).containsExactly("{'id':1}", "null");
  }

  @Test
  void manyRowsAreDeletedAFewAtATimeAndOnlyThoseOfTheTruncatedTable() {
    tasks = new Tasks(1);
    publish("");
    IntStream.range(0, 5_000).forEach(id -> change("c", id, "a"));
    tasks.read(0, tasks.now, "other", "{'op':'c','after':{'id':-1},'source':{'table':'other'}}");
    change("t", 0, "-");
    assertThat(tasks.byKey("out")).hasSizeBetween(3_000, 5_000);
    IntStream.range(0, 10).forEach(id -> change("c", id, "b"));
    tasks.restart(0);
    tasks.finish();

    assertThat(tasks.byKey("out")).hasSize(11).containsKey("other");
  }

  @Test
  void aRejectFromBeforeATruncationIsNotWrittenByItsReplay() {
    publish("{op: assert, that: id > 5}");
    change("c", 1, "a");
    change("t", 0, "-");
    tasks.finish();
    publish("");
    tasks.replayAll();

    assertThat(tasks.values()).isEmpty();
    assertThat(tasks.counts()).isEqualTo(new Counts(2, 1, 1, 0, 0));
  }

  @Test
  void aTruncationSaysSoIfOlderRowsAreBeyondItsReachAndIsNeverReplayed() {
    tasks = new Tasks(1);
    tasks.publish("");
    tasks.read(0, tasks.now, "old", "{}");
    tasks.restart(0);
    publish("");
    change("c", 1, "a");
    change("t", 0, "-");
    change("c", 2, "b");
    assertThat(tasks.openRejects(0).toString()).contains("before it noted their keys");
    tasks.replayAll();

    assertThat(tasks.byKey("out")).containsOnlyKeys("old", "{\"id\":2}");
    assertThat(tasks.counts().rejected()).isOne();
  }

  private void readAtAnyPace(List<Deque<Runnable>> unread, Random random) {
    while (unread.stream().anyMatch(events -> !events.isEmpty())) {
      Deque<Runnable> events = unread.get(random.nextInt(unread.size()));
      for (int n = random.nextInt(60); n > 0 && !events.isEmpty(); n--) {
        events.remove().run();
        tasks.stir(random);
      }
    }
    tasks.finish();
  }

  private void publish(String steps) {
    publish(steps, "{topic: out}");
  }

  private void publish(String steps, String targets) {
    tasks.publishFlow(
        "{name: flow, source: {topic: in, envelope: debezium}, steps: [%s], targets: [%s]}"
            .formatted(steps, targets));
  }

  private void change(String op, int id, String code) {
    send(op, id, code, ++log);
  }

  private void send(String op, int id, String code, long at) {
    String row =
        switch (op) {
          case "t" -> "";
          case "d" -> "'before':{'id':%d,'code':''},".formatted(id);
          default -> "'after':{'id':%d,'code':'%s'},".formatted(id, code);
        };
    tasks.read(
        id % tasks.partitions(),
        tasks.now,
        op.equals("t") ? null : "{\"id\":%d}".formatted(id),
        "{'op':'%s',%s'source':{'table':'t','ts_ms':5,'lsn':%d}}".formatted(op, row, at));
  }
}
