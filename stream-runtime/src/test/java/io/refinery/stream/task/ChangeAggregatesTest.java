package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.report.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An aggregate of change events against one of the table that they leave. */
class ChangeAggregatesTest {
  private static final String STEPS =
      """
      {op: filter, keep: v != 3},
      {op: aggregate, by: shop, values: {n: count(), sum: sum(v), least: min(v), most: max(v), kinds: count_distinct(v), spread: variance(v)}}""";
  private static final String SUM = "{op: aggregate, by: shop, values: {sum: sum(v)}}";

  private Tasks tasks = new Tasks(1);

  /** What events say of their rows beside the new values. */
  enum Feed {
    KEY_AND_OLD_ROW,
    KEY_ALONE,
    OLD_ROW_ALONE
  }

  @ParameterizedTest
  @EnumSource(Feed.class)
  void theFiguresAreThoseOfTheRowsThatAreLeft(Feed feed) {
    Random random = new Random(feed.name().length());
    tasks = new Tasks(3);
    tasks.publishFlow(flow(STEPS, "{topic: out}"));
    Backlog backlog = new Backlog(tasks, random);
    Map<Integer, String> table = new TreeMap<>();
    List<String> file = new ArrayList<>();
    for (int n = 0; n < 600; n++) {
      int id = random.nextInt(25);
      String value =
          random.nextInt(9) == 0
              ? "null"
              : random.nextInt(8) + (random.nextInt(9) == 0 ? ".25" : "");
      String before = table.get(id);
      String after =
          before != null && random.nextInt(3) == 0
              ? null
              : row(id, "s" + random.nextInt(n < 300 ? 12 : 5), value);
      table.compute(id, (same, old) -> after);
      String key = feed == Feed.OLD_ROW_ALONE ? null : "{\"id\":" + id + "}";
      String op = before == null ? "c" : after == null ? "d" : "u";
      file.add(event(op, before, after));
      backlog.add("in", id % 3, key, event(op, feed == Feed.KEY_ALONE ? null : before, after));
      if (after == null && key != null) {
        backlog.add("in", id % 3, key, null);
      }
    }
    backlog.deliver(
        () ->
            tasks.publishFlow(
                flow(
                    STEPS + (random.nextBoolean() ? ", {op: trim, column: shop}" : ""),
                    "{topic: out}")));

    List<String> expected = OnAFile.run(STEPS, List.copyOf(table.values()));
    assertThat(tasks.rejected).isEmpty();
    assertThat(tasks.values()).contains("null");
    assertThat(tasks.byKey("out").values()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(OnAFile.runFlow(flow(STEPS, "{topic: out}"), List.of(file)))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "1")
  void anUpdateIsWrittenOnceAndAnEmptyGroupIsDeleted(String key) {
    tasks.publishFlow(flow(SUM, "{topic: out}"));
    tasks.read(0, 0, key, event("c", null, row(1, "a", "1.50")));
    tasks.read(0, 0, key, event("u", row(1, "a", "1.50"), row(1, "a", "2")));
    tasks.read(0, 0, key, event("d", row(1, "a", "2"), null));
    tasks.finish();

    assertThat(tasks.values())
        .containsExactly("{'shop':'a','sum':1.50}", "{'shop':'a','sum':2}", "null");
    assertThat(tasks.counts()).isEqualTo(new Counts(3, 3, 0, 0, 0));
  }

  @Test
  void whatARowGaveIsTakenBackThoughAStepAboveHasChangedSince() {
    String scaled = "{op: formula, column: v, expression: v * %d}, " + SUM;
    tasks.publishFlow(flow(scaled.formatted(10), "{topic: out, key: upper(shop)}"));
    tasks.read(0, 0, "1", event("c", null, row(1, "a", "1")));
    tasks.read(0, 0, "2", event("c", null, row(2, "a", "2")));
    tasks.read(0, 0, "3", event("c", null, row(3, "b", "2")));
    tasks.publishFlow(flow(scaled.formatted(100), "{topic: out, key: upper(shop)}"));
    tasks.read(0, 0, "2", event("d", row(2, "a", "2"), null));
    tasks.read(0, 0, "3", null);
    tasks.finish();

    assertThat(tasks.byKey("out")).isEqualTo(Map.of("A", "{'shop':'a','sum':10}"));
  }

  @Test
  void aGroupIsDeletedUnderTheKeyThatAPrivacyStepBelowGaveIt() {
    tasks.publishFlow(
        flow(
            SUM + ", {op: filter, keep: sum > 1}, {op: pseudonymize, column: shop, secret: names}",
            "{topic: out}"));
    tasks.read(0, 0, "1", event("c", null, row(1, "Lindqvist", "5")));
    tasks.read(0, 0, "1", event("u", null, row(1, "Lindqvist", "1")));
    tasks.read(0, 0, "1", null);
    tasks.finish();

    assertThat(tasks.toTargets)
        .hasSize(2)
        .noneMatch(record -> new String(record.key(), UTF_8).contains("Lindqvist"));
    assertThat(tasks.byKey("out")).isEmpty();
  }

  @Test
  void aReplayCountsARejectedRowUnlessALaterEventHasChangedIt() {
    tasks.publishFlow(flow("{op: assert, that: v < 10}, " + SUM, "{topic: out}"));
    for (int id = 1; id <= 3; id++) {
      tasks.read(0, 0, "" + id, event("c", null, row(id, "a", id + "00")));
    }
    tasks.read(0, 0, "2", event("u", null, row(2, "a", "2")));
    tasks.read(0, 0, "3", event("d", null, null));
    tasks.publishFlow(flow(SUM, "{topic: out}"));
    tasks.replayAll();

    assertThat(tasks.byKey("out").values()).containsExactly("{'shop':'a','sum':102}");
    assertThat(tasks.counts().rejected()).isZero();
  }

  @Test
  void anEventThatCannotBeTakenBackIsAReject() {
    tasks.publishFlow(flow(SUM, "{topic: out}"));
    tasks.read(0, 0, event("c", null, row(1, "a", "1")));
    tasks.read(0, 0, event("u", null, row(1, "a", "2")));
    tasks.read(0, 0, event("d", "{'id':1}", null));
    tasks.read(0, 0, event("t", null, null));
    tasks.finish();

    assertThat(tasks.values()).containsExactly("{'shop':'a','sum':1}");
    assertThat(tasks.openRejects(0))
        .map(reject -> reject.getWhy().getReason())
        .satisfiesExactly(
            reason -> assertThat(reason).contains("does not say what its row held"),
            reason -> assertThat(reason).contains("not among those that were counted"),
            reason -> assertThat(reason).contains("the table was emptied"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{op: aggregate, values: {m: median(v)}} | all rows of its group",
        "{op: aggregate, values: {m: last(v)}} | no order",
        "{op: deduplicate, within: 1h}, " + SUM + " | could not be taken back",
        SUM + ", {op: aggregate, values: {n: count()}} | could not be taken back",
        SUM + ", {op: running, values: {n: count()}} | figures would be wrong"
      })
  void whatCouldNotFollowTheTableIsRefused(String steps, String message) {
    assertThatThrownBy(() -> tasks.publishFlow(flow(steps, "{topic: out}")))
        .hasMessageContaining(message);
  }

  private static String flow(String steps, String target) {
    return "{name: flow, source: {topic: in, envelope: debezium}, steps: [%s], targets: [%s]}"
        .formatted(steps, target);
  }

  private static String row(int id, String shop, String value) {
    return "{'id':%d,'shop':'%s','v':%s}".formatted(id, shop, value);
  }

  private static String event(String op, String before, String after) {
    return "{'op':'%s','before':%s,'after':%s,'source':{},'ts_ms':1}".formatted(op, before, after);
  }
}
