package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Paths and lists on a topic, where a flow knows nothing of its records beforehand. */
class NestedRecordsTest {
  private final Tasks tasks = new Tasks(Map.of("in", 2));

  @Test
  void aListAtTheTopIsSeveralRowsThatKeepTheirSpellingThroughAShuffle() {
    publish("", "{op: trim, column: u.a}, {op: deduplicate, columns: [u.id], within: 1h}");
    tasks.send("in", 0, null, " [{'u':{'id':1,'a':' x','n':1e3}}, {'u':{'id':2}}, {'u':{'id':1}}]");
    tasks.send("in", 0, null, "[]");
    tasks.send("in", 0, null, "[{'u':{'id':3}},4]");
    tasks.finish();

    assertThat(tasks.valuesOf("out"))
        .containsExactlyInAnyOrder("{'u':{'id':1,'a':'x','n':1e3}}", "{'u':{'id':2}}");
    assertThat(tasks.counts()).isEqualTo(new Counts(3, 1, 1, 1, 0));
  }

  @Test
  void aRejectHasThePathAndTheValueAtFault() {
    publish("", "{op: convert, column: u.age, to: integer}");
    tasks.send("in", 0, null, "{'u':{'age':'old'}}");

    assertThat(tasks.openRejects(0)).singleElement().asString().contains("\"u.age\"", ": \"old\"");
  }

  @Test
  void recordsNamesTheListThatHoldsTheRows() {
    publish(", records: data.results", "{op: formula, column: twice, expression: n * 2}");
    tasks.send("in", 0, null, "{'page':1,'data':{'results':[{'n':1},{'n':2}]}}");
    tasks.send("in", 0, null, "{'page':2}");

    assertThat(tasks.valuesOf("out")).containsExactly("{'n':1,'twice':2}", "{'n':2,'twice':4}");
    assertThat(tasks.counts()).isEqualTo(new Counts(2, 1, 0, 1, 0));
  }

  @Test
  void aKeyThatHoldsTheHiddenValueOfOneRowIsHiddenForAllRowsOfItsRecord() {
    publish("", "{op: mask, column: by.email, width: 1}");
    tasks.send(
        "in",
        0,
        "lee@example.com",
        "[{'by':{'email':'kim@example.com'}},{'by':{'email':'lee@example.com'}}]");

    assertThat(tasks.valuesOf("out"))
        .containsExactly("{'by':{'email':'*'}}", "{'by':{'email':'*'}}");
    assertThat(tasks.byKey("out").keySet()).singleElement().asString().doesNotContain("lee");
  }

  @Test
  void aKeyIsHiddenWhereThePathThatItHoldsIsMaskedIntoAnotherAndDropped() {
    publish(
        "", "{op: mask, column: by.email, into: by.hint, width: 1}, {op: drop, column: by.email}");
    tasks.send("in", 0, "kim@example.com", "{'by':{'email':'kim@example.com'}}");

    assertThat(tasks.valuesOf("out")).containsExactly("{'by':{'hint':'*'}}");
    assertThat(tasks.byKey("out").keySet()).singleElement().asString().doesNotContain("kim");
  }

  @Test
  void aGroupIsNamedByThePathsLastPartOrByAColumnsWholeName() {
    publish(
        "",
        "{op: aggregate, by: u.land, values: {n: count()}, window: {size: 1m, time: u.at, grace: 0s}}");
    for (int partition = 0; partition < 2; partition++) {
      tasks.send("in", partition, null, "{'u':{'land':'NO','at':'2020-01-01T00:00:10Z'}}");
      tasks.send("in", partition, null, "{'u.land':'SE','u.at':'2020-01-01T00:00:20Z'}");
    }
    tasks.pass(Duration.ofHours(1));
    tasks.finish();

    String window =
        "'window_start':'2020-01-01T00:00:00Z','window_end':'2020-01-01T00:01:00Z','n':2}";
    assertThat(tasks.valuesOf("out"))
        .containsExactlyInAnyOrder("{'land':'NO'," + window, "{'u.land':'SE'," + window);
  }

  @Test
  void aTombstoneFindsItsRowUnderAKeyThatStepsChangedByPath() {
    tasks.publishFlow(
        "{name: f, source: {topic: in}, targets: [{topic: out, key: u.code}], steps: [{op: change_case, column: u.code, to: upper}, {op: trim, column: u.name}]}");
    tasks.send("in", 0, "ab", "{'u':{'code':'ab','name':' x'}}");
    assertThat(tasks.byKey("out")).containsOnlyKeys("AB");

    tasks.send("in", 0, "ab", null);

    assertThat(tasks.byKey("out")).isEmpty();
  }

  private void publish(String options, String steps) {
    tasks.publishFlow(
        "{name: f, source: {topic: in%s}, steps: [%s], targets: [{topic: out}]}"
            .formatted(options, steps));
  }
}
