package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import io.refinery.testing.Fixtures;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A flow that is stopped in mid-stream by one release, and taken up by this one. */
class StoredStoresTest {
  private static final String STEPS =
      """
      {op: convert, column: n, to: integer}, {op: deduplicate, column: id, within: 1d},
      {op: fill_missing, column: n, carry: previous, by: k}, {op: lag, column: n, by: k, into: before},
      {op: running, by: k, values: {total: sum(n)}},
      {op: aggregate, by: k, window: {size: 1m, time: at},
       values: {rows: count(), middle: median(n), befores: sum(before), most: max(total)}}""";

  @Test
  void keysWindowsRejectsCountsAndRowsOnTheirWayAllCarryOver() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("flow-stores", StoredStoresTest::midStream)) {
      Tasks tasks = started();
      tasks.restore(fixture);
      tasks.finish();
      read(tasks, 0, 1, "100", "10:00:30");
      tasks.finish();
      read(tasks, 0, 5, "null", "10:00:40");
      tasks.finish();
      read(tasks, 0, 6, "0", "10:05:00");
      read(tasks, 1, 7, "0", "10:05:00");
      tasks.pass(Duration.ofSeconds(15));

      assertThat(tasks.values())
          .singleElement()
          .asString()
          .contains("'rows':4", "'middle':3", "'befores':7", "'most':11");
      assertThat(tasks.counts()).isEqualTo(new Counts(8, 6, 1, 1, 0));
      assertThat(tasks.openRejects(0)).singleElement().asString().contains("many");
    }
  }

  @Test
  void figuresCarryOverAnEditThatChangesTheirOrder() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("flow-stores", StoredStoresTest::midStream)) {
      Tasks tasks = started();
      tasks.restore(fixture);
      tasks.finish();
      tasks.publish(
          STEPS
              .replace("{total: sum(n)}", "{seen: count(), total: sum(n)}")
              .replace("rows: count(), ", "all: list(n), "));
      read(tasks, 0, 5, "null", "10:00:40");
      tasks.pass(Duration.ofMinutes(6));

      assertThat(tasks.values())
          .singleElement()
          .asString()
          .contains("'all':null", "'middle':3", "'befores':7", "'most':11");
    }
  }

  @Test
  void rowsThatAJoinHoldsStillFindTheirMatches() throws Exception {
    for (Map<String, byte[]> fixture : Fixtures.of("join-stores", StoredStoresTest::midJoin)) {
      Tasks tasks = joining();
      tasks.restore(fixture);
      tasks.read(1, tasks.now, "{'j':'a','paid':true,'when':'2020-03-01T10:00:30Z'}");
      tasks.pass(Duration.ofHours(1));

      assertThat(tasks.values())
          .satisfiesExactly(
              matched -> assertThat(matched).contains("'id':1,'n':1.50", "'paid':true"),
              unmatched -> assertThat(unmatched).contains("'id':2", "'paid':null"));
    }
  }

  private static Map<String, byte[]> midJoin() {
    Tasks tasks = joining();
    read(tasks, 0, 1, "1.50", "10:00:01");
    read(tasks, 0, 2, "2", "10:00:40");
    tasks.finish();
    return tasks.snapshot();
  }

  private static Tasks joining() {
    Tasks tasks = new Tasks(2);
    tasks.publish(
        """
        {op: route, id: split, routes: {order: k == 'a', payment: 'true'}},
        {op: join, input: split.order, with: split.payment, type: left, keys: {k: j},
         time: {at: when}, after: 1m, columns: [paid]}""");
    return tasks;
  }

  private static Map<String, byte[]> midStream() {
    Tasks tasks = started();
    read(tasks, 0, 1, "1", "10:00:01");
    read(tasks, 0, 2, "2", "10:00:02");
    read(tasks, 0, 3, "'many'", "10:00:03");
    tasks.finish();
    read(tasks, 0, 4, "'4'", "10:00:04");
    Map<String, byte[]> snapshot = tasks.snapshot();
    assertThat(tasks.counts().pending()).isEqualTo(1);
    return snapshot;
  }

  private static Tasks started() {
    Tasks tasks = new Tasks(2);
    tasks.asReleased = true;
    tasks.publish(STEPS);
    tasks.asReleased = false;
    return tasks;
  }

  private static void read(Tasks tasks, int partition, int id, String n, String time) {
    tasks.read(
        partition,
        tasks.now,
        "{'k':'a','id':%d,'n':%s,'at':'2020-03-01T%sZ'}".formatted(id, n, time));
  }
}
