package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Topics;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.SinkStatus;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.VersionReport;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.flow.RejectsTopics;
import io.refinery.service.reject.Selection;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.testing.TestTopics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class RenameAndDeleteIT extends WholeServer {
  private static final String STEPS =
      "{op: convert, column: n, to: integer}, {op: deduplicate, columns: [n], within: 1h}";

  private final String renamed = name + "-new";

  @Test
  void renamedFlowKeepsItsPlaceStateVersionsRejectsAndReaders() {
    topics.create(in, 1);
    publish("");
    publish(STEPS);
    String reader = name + "-reader";
    publishText(
        reader,
        "name: %s\n# Stays.\nsource: {flow: %s}\ntargets: [{topic: %s}]"
            .formatted(reader, name, reader));
    control
        .definitions()
        .save(
            "draft",
            "default",
            name,
            "{\"format\":1,\"flow\":\"name: " + name + "\",\"extras\":{}}");
    send("{'n':1}", "{'n':'x'}", "{'n':2}");
    awaitCounts(2, 0, 1);
    control.feeds().load(name, null, "{flow: " + name + "}", true);

    control.flows().rename(name, renamed);
    send("{'n':1}", "{'n':3}", "{'n':'y'}");

    awaitCounts(renamed, new Counts(6, 3, 1, 2, 0));
    assertThat(topics.values(out, 3)).containsExactly("{'n':1}", "{'n':2}", "{'n':3}");
    assertThat(topics.values(reader, 3)).containsExactly("{'n':1}", "{'n':2}", "{'n':3}");
    assertThat(topics.values(Topics.rejects(renamed), 1)).containsExactly("{'n':'y'}");
    assertThatThrownBy(() -> control.flows().status(name)).hasMessageContaining("there is no flow");
    List<String> open = new ArrayList<>();
    control.rejectService().list(renamed, Selection.ALL, false, 10).accept(open::add);
    assertThat(open).hasSize(2);
    assertThat(RejectsTopics.of(renamed, control.catalog()))
        .containsExactly(Topics.rejects(renamed), Topics.rejects(name));
    assertThatThrownBy(
            () ->
                publishText(
                    name,
                    "{name: %s, project: other, source: {topic: a}, targets: [{topic: b}]}"
                        .formatted(name)))
        .hasMessageContaining("holds its earlier rejects");

    assertThat(control.flows().history(reader))
        .singleElement()
        .extracting(VersionReport::text)
        .asString()
        .contains("# Stays.\nsource: {flow: " + renamed + "}");
    assertThat(control.datasets().show(name).feed().source()).isEqualTo("{flow: " + renamed + "}");
    assertThat(control.definitions().get("draft", "default", renamed).getText())
        .contains("name: " + renamed);
    assertThat(control.flows().rollBack(renamed, 1).version()).isEqualTo(3);
    assertThat(control.flows().history(renamed))
        .allMatch(version -> version.text().contains("name: " + renamed + ","));
  }

  @Test
  void renamesInMidStreamLoseAndDoubleNothingThoughAnotherFlowTakesTheOldName() {
    topics.create(in, 1);
    publishText(
        name, "{name: &own %s, source: {topic: %s}, targets: [{topic: *own}]}".formatted(name, in));
    List<String> sent = IntStream.range(0, 3_000).mapToObj(n -> "{'n':" + n + "}").toList();
    send(sent.subList(0, 1_000).toArray(String[]::new));
    awaitCounts(1_000, 0, 0);

    control.flows().rename(name, name + "-a");
    publishText(
        name,
        "{name: %s, source: {topic: %s.other}, targets: [{topic: %s}]}".formatted(name, in, out));
    send(sent.subList(1_000, 2_000).toArray(String[]::new));
    assertThatThrownBy(() -> control.flows().rename(name + "-a", name))
        .hasMessageContaining("already");
    control.flows().rename(name + "-a", renamed);
    send(sent.subList(2_000, 3_000).toArray(String[]::new));

    awaitCounts(renamed, new Counts(3_000, 3_000, 0, 0, 0));
    assertThat(topics.values(name, 3_000)).isEqualTo(sent);
  }

  @Test
  void renamedFlowKeepsItsSinkThroughAnEditAndItsBreach() {
    topics.create(in, 1);
    String text =
        "{name: %s, source: {topic: %s}, steps: [%s], targets: [{file: %s.csv}], monitors: [{type: silence, window: 1s}]}";
    publishText(name, text.formatted(name, in, "", name));
    send("{'n':1}");
    awaitCounts(1, 0, 0);
    FlowStatus before =
        TestTopics.eventually()
            .until(
                () -> control.flows().status(name),
                status -> status.monitors().get(0).since() != null);

    control.flows().rename(name, renamed);
    publishText(renamed, text.formatted(renamed, in, STEPS, name));

    FlowStatus after = control.flows().status(renamed);
    assertThat(after.sinks())
        .extracting(SinkStatus::connector)
        .containsExactly(before.sinks().get(0).connector());
    assertThat(after.monitors()).isEqualTo(before.monitors());
  }

  @Test
  void readerOfTheRejectsTopicKeepsGettingThem() {
    topics.create(in, 1);
    publish(STEPS);
    String mender = name + "-mender";
    publishText(
        mender,
        "{name: %s, source: {topic: %s}, targets: [{topic: %s}]}"
            .formatted(mender, Topics.rejects(name), mender));

    control.flows().rename(name, renamed);
    send("{'n':'x'}");

    awaitCounts(mender, new Counts(1, 1, 0, 0, 0));
    assertThatThrownBy(() -> publish("")).hasMessageContaining("still writes the topic");
  }

  @Test
  void deleteWritesTheOpenWindowsOfEveryPartitionEvenWhenPaused() {
    topics.create(in, 3);
    publish("{op: aggregate, by: shop, window: {time: at, size: 1d}, values: {n: count()}}");
    topics.send(
        IntStream.range(0, 50)
            .mapToObj(
                n ->
                    TestTopics.record(
                        in, n % 3, null, "k", "{'shop':" + n % 5 + ",'at':'2026-01-01T09:00:00Z'}"))
            .toList());
    awaitCounts(50, 0, 0);
    control.flows().setPaused(name, true);

    assertThat(control.flows().delete(name).outcome()).isEqualTo(Verdict.Outcome.DELETED);

    assertThat(topics.values(out, 5)).allMatch(window -> window.contains("'n':10"));
    assertThat(control.flows().statuses()).noneMatch(flow -> flow.name().equals(name));
  }

  @Test
  void deleteOfABusyChangeFlowLeavesNoGapInWhatItWrote() {
    topics.create(in, 3);
    publishText(
        name,
        "{name: %s, source: {topic: %s, envelope: debezium}, targets: [{topic: %s, key: code}]}"
            .formatted(name, in, out));
    String ledger = FlowTopics.of(control.catalog().find(EntryKind.FLOW, name)).ledger();
    AtomicBoolean busy = new AtomicBoolean(true);
    CompletableFuture<Void> feed =
        CompletableFuture.runAsync(
            () -> {
              for (int id = 0; busy.get(); id += 30) {
                topics.send(IntStream.range(id, id + 30).mapToObj(this::insertOf).toList());
              }
            });
    try {
      TestTopics.eventually().until(() -> control.flows().status(name).counts().out() > 0);
      assertThat(control.flows().delete(name).outcome()).isEqualTo(Verdict.Outcome.DELETED);
      TestTopics.eventually().until(() -> topics.find(ledger) == null);
    } finally {
      busy.set(false);
      feed.join();
    }

    Map<Integer, List<Integer>> byPartition =
        topics.read(out).stream()
            .map(row -> Integer.parseInt(TestTopics.text(row.key()).substring(1)))
            .sorted()
            .collect(Collectors.groupingBy(id -> id % 3));
    assertThat(byPartition)
        .isNotEmpty()
        .allSatisfy(
            (partition, ids) -> assertThat(ids.get(ids.size() - 1) / 3 + 1).isEqualTo(ids.size()));
  }

  @Test
  void windowThatIsRejectedAsItIsWrittenCallsTheDeletionOff() {
    topics.create(in, 1);
    publish(
        "{op: aggregate, by: shop, window: {time: at, size: 1d}, values: {n: count()}}, {op: convert, column: shop, to: integer}");
    send("{'shop':'x','at':'2026-01-01T09:00:00Z'}");
    awaitCounts(1, 0, 0);

    assertThatThrownBy(() -> control.flows().delete(name))
        .hasMessageContainingAll("paused and not deleted", "1 open reject");

    assertThat(listed(false)).hasSize(1);
  }

  @Test
  void openRejectsAndWritingATargetAgainBothNeedForce() {
    topics.create(in, 1);
    publish(STEPS);
    send("{'n':1}", "{'n':'x'}");
    awaitCounts(1, 0, 1);
    byte[] twin =
        new String(text(STEPS), UTF_8).replace("name: " + name, "name: " + renamed).getBytes(UTF_8);

    assertThatThrownBy(() -> control.flows().publish(renamed, twin))
        .hasMessageContaining("a second time");
    assertThatThrownBy(() -> control.flows().delete(name))
        .hasMessageContainingAll("1 open reject", "--force");
    assertThat(listed(false)).hasSize(1);
    control.flows().delete(name, true);

    assertThatThrownBy(() -> publish(""))
        .hasMessageContainingAll("the deleted flow " + name, "--force");
    assertThatThrownBy(() -> control.flows().publish(renamed, twin))
        .hasMessageContaining("a second time");
    control.flows().publish(name, text(STEPS), null, true);
    assertThat(topics.values(out, 2)).containsExactly("{'n':1}", "{'n':1}");
  }

  private ProducerRecord<byte[], byte[]> insertOf(int id) {
    String event = "{'op':'c','after':{'id':%d,'code':'c%<d'},'source':{'ts_ms':1}}".formatted(id);
    return TestTopics.record(in, id % 3, null, "{\"id\":" + id + "}", event);
  }

  private static void publishText(String flow, String text) {
    control.flows().publish(flow, text.getBytes(UTF_8));
  }

  private static void awaitCounts(String flow, Counts counts) {
    TestTopics.eventually()
        .untilAsserted(() -> assertThat(control.flows().status(flow).counts()).isEqualTo(counts));
  }
}
