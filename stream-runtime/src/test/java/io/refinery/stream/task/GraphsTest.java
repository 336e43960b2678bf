package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import io.refinery.stream.ledger.Ledger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Flows that branch and merge, on several topics. */
class GraphsTest {
  private static final String TWO_SOURCES =
      "sources: {eu: {topic: eu}, us: {topics: [us.east, us.west]}}";

  private final Tasks tasks = new Tasks(Map.of("eu", 3, "us.east", 1, "us.west", 2));

  @Test
  void sourcesAreCountedApartAndAddUp() {
    publish(
        TWO_SOURCES,
        "{op: convert, id: typed, input: [eu, us], column: n, to: integer}, {op: route, id: size, routes: {large: n > 9, small: n > 0}}",
        "{input: size.large, topic: large}, {input: size.small, topic: small}");
    tasks.send("eu", 2, null, "{'n':'10'}");
    tasks.send("eu", 0, null, "{'n':'0'}");
    tasks.send("us.east", 0, null, "{'n':'1'}");
    tasks.restart(0);
    tasks.send("us.west", 0, null, "{'n':'many'}");

    assertThat(tasks.valuesOf("large")).containsExactly("{'n':10}");
    assertThat(tasks.valuesOf("small")).containsExactly("{'n':1}");
    assertThat(tasks.counts()).isEqualTo(new Counts(4, 2, 1, 1, 0));
    assertThat(tasks.positions().countsBySource())
        .isEqualTo(Map.of("eu", new Counts(2, 1, 1, 0, 0), "us", new Counts(2, 1, 0, 1, 0)));
    assertThat(tasks.positions().of(0).getOffsets())
        .isEqualTo(Map.of("eu", 1L, "us.east", 1L, "us.west", 1L, Ledger.COMMANDS, 0L));
    assertThat(tasks.openRejects(0))
        .singleElement()
        .satisfies(reject -> assertThat(reject.getSource().getSourceName()).isEqualTo("us"));
    Map<String, Long> rows = tasks.positions().edges();
    assertThat(
            tasks.newest().plan().graph().edges().stream()
                .map(edge -> edge.fromName() + "=" + rows.get(edge.id())))
        .containsExactlyInAnyOrder("eu=2", "us=2", "typed=3", "size.large=1", "size.small=1");
  }

  @Test
  void aTopicUnderTwoNamesIsReadOnceAndCountedForEach() {
    String steps =
        "{op: convert, id: a, input: one, column: n, to: %s}, {op: convert, id: b, input: two, column: n, to: %1$s}";
    String sources = "sources: {one: {topic: eu}, two: {topic: eu}}";
    publish(sources, steps.formatted("integer"), "{input: a, topic: a}, {input: b, topic: b}");
    tasks.send("eu", 0, null, "{'n':'1.5'}");
    assertThat(tasks.counts()).isEqualTo(new Counts(2, 0, 0, 2, 0));

    publish(sources, steps.formatted("decimal"), "{input: a, topic: a}, {input: b, topic: b}");
    tasks.replayAll();

    assertThat(List.of(tasks.valuesOf("a"), tasks.valuesOf("b")))
        .containsOnly(List.of("{'n':1.5}"));
    assertThat(tasks.positions().countsBySource().values())
        .containsExactly(new Counts(1, 1, 0, 0, 0), new Counts(1, 1, 0, 0, 0));
  }

  @Test
  void aReplayRepeatsOnlyTheBranchThatRejectedThoughEditsChangeTheOther() {
    String targets = "{input: a, topic: a}, {input: b, topic: b}";
    publishOnEu(
        "{op: trim, id: a, column: n}, {op: convert, id: b, input: source, column: n, to: integer}",
        targets);
    tasks.send("eu", 0, null, "{'n':'x1'}");
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 0, 0, 1, 0));

    publishOnEu(
        "{op: formula, id: a, column: m, expression: '2'}, {op: replace, id: mend, input: source, column: n, find: x, with: ''}, {op: convert, id: b, column: n, to: integer}",
        targets);
    tasks.replayAll();

    assertThat(tasks.valuesOf("a")).containsExactly("{'n':'x1'}");
    assertThat(tasks.valuesOf("b")).containsExactly("{'n':1}");
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 1, 0, 0, 0));
  }

  @Test
  void aReplayThatIsRejectedAboveTheForkStillDoublesNoSibling() {
    String steps =
        "{op: convert, id: top, column: m, to: %s}, {op: convert, id: b, column: n, to: %s}";
    String targets = "{input: top, topic: a}, {input: b, topic: b}";
    publishOnEu(steps.formatted("decimal", "integer"), targets);
    tasks.send("eu", 0, null, "{'m':'0.5','n':'1.5'}");
    publishOnEu(steps.formatted("integer", "decimal"), targets);
    tasks.replayAll();
    publishOnEu(steps.formatted("string", "decimal"), targets);
    tasks.replayAll();

    assertThat(tasks.valuesOf("a")).hasSize(1);
    assertThat(tasks.valuesOf("b")).hasSize(1);
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 1, 0, 0, 0));
  }

  @Test
  void aRecordThatOneBranchWroteIsOutWhenTheOtherFiltersItsReplay() {
    String targets = "{input: source, topic: a}, {input: b, topic: b}";
    publishOnEu("{op: convert, id: b, column: n, to: integer}", targets);
    tasks.send("eu", 0, null, "{'n':'x'}");
    publishOnEu("{op: filter, id: b, keep: 'false'}", targets);
    tasks.replayAll();

    assertThat(tasks.counts()).isEqualTo(new Counts(1, 1, 0, 0, 0));
  }

  @Test
  void rowsOfOneRecordThatFailInDifferentBranchesAreEachWrittenOnceToEach() {
    String steps =
        "{op: explode, id: each, column: n}, {op: formula, id: a, column: m, expression: '%s'}, {op: formula, id: b, input: each, column: m, expression: '%s'}";
    String targets = "{input: a, topic: a}, {input: b, topic: b}";
    publishOnEu(steps.formatted("0 / (n - 1)", "0 / (n - 2)"), targets);
    tasks.send("eu", 1, null, "{'n':[1,2,3]}");
    tasks.restart(1);
    publishOnEu(steps.formatted("0 / n", "0 / n"), targets);
    tasks.replayAll();

    assertThat(tasks.valuesOf("a")).hasSize(3).doesNotHaveDuplicates();
    assertThat(tasks.valuesOf("b")).containsExactlyInAnyOrderElementsOf(tasks.valuesOf("a"));
  }

  @Test
  void replayedBranchesMeetTheStateThatEachFoundAndCountOnce() {
    String steps =
        """
        {op: trim, id: a, column: n}, {op: trim, id: b, input: source, column: n},
        {op: convert, id: c, input: source, column: m, to: %s},
        {op: running, id: all, input: [a, b, c], by: k, values: {seen: count()}},
        {op: convert, column: n, to: %1$s}""";
    publishOnEu(steps.formatted("integer"), "{topic: a}");
    tasks.send("eu", 0, null, "{'k':1,'m':'0.5','n':'0.5'}");
    tasks.finish();
    tasks.restartProcess();
    publishOnEu(steps.formatted("decimal"), "{topic: a}");
    tasks.replayAll();
    tasks.send("eu", 0, null, "{'k':1,'m':'1','n':'1'}");
    tasks.finish();

    assertThat(tasks.valuesOf("a").stream().map(row -> row.replaceAll(".*'seen':|}", "")))
        .containsExactly("1", "2", "3", "4", "5", "6");
  }

  @Test
  void aRecordIsPendingUntilItsLastBranchEndsAndEachBranchKeepsItsOrder() {
    publishOnEu(
        "{op: deduplicate, id: once, column: n, within: 1h}",
        "{input: source, topic: a}, {input: once, topic: b}");
    List<String> sent = IntStream.range(0, 40).mapToObj(n -> "{'n':" + n % 20 + "}").toList();
    sent.forEach(row -> tasks.send("eu", 0, null, row));
    assertThat(tasks.counts().pending()).isPositive();
    tasks.finish();

    assertThat(tasks.valuesOf("a")).isEqualTo(sent);
    assertThat(tasks.valuesOf("b")).isEqualTo(sent.subList(0, 20));
    assertThat(tasks.counts()).isEqualTo(new Counts(40, 40, 0, 0, 0));
  }

  @Test
  void anEditThatAddsASourceAndABranchKeepsTheStateOfTheRest() {
    String once = "{op: deduplicate, id: once, column: n, within: 1h}";
    publishOnEu(once, "{topic: a}");
    tasks.send("eu", 0, null, "{'n':1}");
    tasks.finish();
    publish(
        TWO_SOURCES,
        "{op: deduplicate, id: other, input: us, column: n, within: 1h}, "
            + once.replace("column", "input: eu, column"),
        "{topic: a}, {input: other, topic: b}");
    tasks.send("eu", 1, null, "{'n':1}");
    tasks.send("us.west", 1, null, "{'n':1}");
    tasks.finish();

    assertThat(List.of(tasks.valuesOf("a"), tasks.valuesOf("b"))).containsOnly(List.of("{'n':1}"));
  }

  @Test
  void aPartitionThatCameAfterTheKeysWereSpreadIsHeldBackWhenItLeadsAJoin() {
    Tasks grown = new Tasks(Map.of("orders", 1));
    grown.subscribe(Map.of("orders", 2, "payments", 1));
    grown.publishFlow(
        """
   {name: flow, sources: {orders: {topic: orders}, payments: {topic: payments}},
    steps: [{op: join, with: payments, keys: {id: id}, time: {at: at}, type: semi}], targets: [{topic: a}]}""");
    IntFunction<String> row = n -> "{'id':%d,'at':'%s'}".formatted(n, Instant.EPOCH.plusSeconds(n));
    IntStream.range(0, 30_000).forEach(n -> grown.send("orders", 1, null, row.apply(n)));
    IntStream.range(0, 9).forEach(n -> grown.send("payments", 0, null, row.apply(n)));
    grown.pass(Duration.ZERO);
    assertThat(grown.isAhead("orders", 1)).isTrue();

    IntStream.range(29_000, 29_009).forEach(n -> grown.send("payments", 0, null, row.apply(n)));
    grown.pass(Duration.ZERO);
    assertThat(grown.isAhead("orders", 1)).isFalse();
  }

  @Test
  void aRejectFollowsItsSourceThroughARenameAndStaysOpenOnceThatIsGone() {
    publish(TWO_SOURCES, "{op: convert, input: [eu, us], column: n, to: integer}", "{topic: a}");
    tasks.send("eu", 0, null, "{'n':'0.5'}");
    tasks.send("us.east", 0, null, "{'n':'1.5'}");
    publish("sources: {europe: {topic: eu}}", "", "{topic: a}");
    tasks.replayAll();

    assertThat(tasks.valuesOf("a")).containsExactly("{'n':'0.5'}");
    assertThat(tasks.openRejects(0))
        .singleElement()
        .satisfies(
            reject ->
                assertThat(reject.getWhy().getReason())
                    .contains("no longer has the source \"us\""));
  }

  @Test
  void topicFromChoosesAListedTopicAndATombstoneGoesToAll() {
    publishOnEu("", "{topics: [a, b], topic_from: to}");
    Stream.of("b", "a", "c").forEach(topic -> tasks.send("eu", 0, "k", "{'to':'" + topic + "'}"));
    tasks.send("eu", 0, "k", null);

    assertThat(tasks.valuesOf("a")).containsExactly("{'to':'a'}", "null");
    assertThat(tasks.valuesOf("b")).containsExactly("{'to':'b'}", "null");
    assertThat(tasks.rejected).containsExactly("{'to':'c'}");
  }

  @Test
  void aTruncationLeavesTheRowsOfAnotherTopicsTableOfThatName() {
    tasks.compacted = true;
    publish("source: {topics: [us.east, us.west], envelope: debezium}", "", "{topic: a, key: id}");
    String event = "{'op':'%s','before':null,'after':%s,'source':{'table':'t','ts_ms':%d}}";
    tasks.send("us.east", 0, "{\"n\":1}", event.formatted("c", "{'id':'e','n':1}", 1));
    tasks.send("us.west", 0, "{\"n\":1}", event.formatted("c", "{'id':'w','n':1}", 2));
    assertThat(tasks.byKey("a")).containsOnlyKeys("e", "w");
    tasks.send("us.east", 0, null, event.formatted("t", "null", 3));
    tasks.finish();

    assertThat(tasks.byKey("a")).containsOnlyKeys("w");
  }

  @Test
  void deletesAndTruncationsOfOneSourceLeaveWhatAnothersStepRemembers() {
    publish(
        "sources: {eu: {topic: eu, envelope: debezium}, us: {topic: us.east}}",
        "{op: deduplicate, input: us, column: n, within: 1h}",
        "{topic: a}, {input: eu, topic: b}");
    tasks.send("us.east", 0, "k", "{'n':1}");
    tasks.finish();
    tasks.send("eu", 0, "k", null);
    tasks.send(
        "eu", 0, null, "{'op':'t','before':null,'after':null,'source':{'table':'t','ts_ms':1}}");
    tasks.finish();
    tasks.send("us.east", 0, "k", "{'n':1}");
    tasks.finish();

    assertThat(tasks.valuesOf("a")).containsExactly("{'n':1}");
  }

  @Test
  void whatOneBranchHidesInAKeyStaysHiddenThereAndPlainInTheOther() {
    publishOnEu(
        "{op: pseudonymize, id: hide, column: mail, secret: s}",
        "{input: source, topic: a}, {input: hide, topic: b}");
    tasks.send("eu", 0, "ann@example.com", "{'mail':'ann@example.com'}");
    tasks.send("eu", 0, "ann@example.com", null);

    assertThat(keysOf("a")).containsExactly("ann@example.com", "ann@example.com");
    assertThat(keysOf("b"))
        .hasSize(2)
        .containsOnly(keysOf("b").get(0))
        .noneMatch(key -> key.contains("ann"));
  }

  private List<String> keysOf(String topic) {
    return tasks.toTargets.stream()
        .filter(record -> record.topic().equals(topic))
        .map(record -> new String(record.key(), UTF_8))
        .toList();
  }

  private void publishOnEu(String steps, String targets) {
    publish("source: {topic: eu}", steps, targets);
  }

  private void publish(String sources, String steps, String targets) {
    tasks.publishFlow(
        "{name: flow, %s, steps: [%s], targets: [%s]}".formatted(sources, steps, targets));
  }
}
