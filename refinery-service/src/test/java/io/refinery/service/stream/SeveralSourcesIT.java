package io.refinery.service.stream;

import static io.refinery.testing.TestTopics.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.EdgeStatus;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.MendReport;
import io.refinery.contracts.report.RejectGroups.RejectGroup;
import io.refinery.contracts.report.SourceStatus;
import io.refinery.service.flow.Reprocessing;
import io.refinery.service.lineage.Lineage;
import io.refinery.service.reject.RejectRepairer;
import io.refinery.service.reject.Selection;
import io.refinery.testing.TestTopics;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** In each text, {@code #} stands for the test's own name. */
class SeveralSourcesIT extends WholeServer {
  @Test
  void aPatternTakesUpNewTopicsFromTheirBeginningAndNeverTheFlowsOwnOutput() {
    topics.create(own("#.in.old"), 1);
    send("#.in.old", 0, "{'n':0}");
    publishFlow(
        "sources: {all: {topic_pattern: '(#|refinery).*', start: latest}, other: {topic: other.#}}, targets: [{input: [all, other], topic: '#.out'}]");
    eventually()
        .until(
            () -> String.valueOf(status().error()).contains(own("\"other.#\" does not exist yet")));

    send("#.in.old", 0, "{'n':1}");
    topics.create(own("other.#"), 2);
    send("other.#", 1, "{'n':2}");
    awaitCounts(2, 0, 0);
    topics.create(own("#.in.new"), 3);
    send("#.in.new", 2, "{'n':3}");
    send("#.in.new", 0, "oops");
    awaitCounts(3, 0, 1);

    assertThat(topics.values(out, 3)).containsExactlyInAnyOrder("{'n':1}", "{'n':2}", "{'n':3}");
    assertThat(countsBySource())
        .isEqualTo(Map.of("all", new Counts(3, 2, 0, 1, 0), "other", new Counts(1, 1, 0, 0, 0)));
    assertThat(status().edges())
        .containsExactly(
            new EdgeStatus("all", "targets[0]", 2), new EdgeStatus("other", "targets[0]", 1));
    assertThat(listed(false)).singleElement().asString().contains("\"source\":\"all\"");
    assertThat(
            TestTopics.header(topics.read("refinery.rejects." + name, 1).get(0), "refinery.source"))
        .isEqualTo("all");
    eventually()
        .ignoreExceptions()
        .until(
            () ->
                meters
                        .get("refinery.source.records")
                        .tags("flow", name, "source", "all", "count", "in")
                        .gauge()
                        .value()
                    == 3);
  }

  @Test
  void editsAddAndRemoveSourcesAndEachKeepsItsPlaceAndItsLosses() {
    topics.create(in, 1);
    topics.create(own("#.b"), 2);
    send("{'n':1}");
    send("#.b", 1, "{'n':2}");
    publish("");
    awaitCounts(1, 0, 0);
    assertThat(status().sources()).isEmpty();
    String both =
        "sources: {a: {topic: '#.in'}, b: {topic: '#.b'}}, targets: [{input: [a, b], topic: '#.out'}]";
    publishFlow(both);
    awaitCounts(2, 0, 0);

    publishFlow("sources: {a: {topic: '#.in'}}, targets: [{topic: '#.out'}]");
    send("#.b", 1, "{'n':3}");
    send("#.b", 1, "{'n':4}");
    topics.purge(new TopicPartition(own("#.b"), 1), 2);
    assertThat(status().sources())
        .extracting(SourceStatus::name, SourceStatus::removed)
        .containsExactly(tuple("a", false), tuple("b", true));
    topics.recreate(in, 1);
    send("{'n':5}");
    publishFlow(both);

    eventually()
        .untilAsserted(
            () ->
                assertThat(countsBySource())
                    .isEqualTo(
                        Map.of("a", new Counts(2, 2, 0, 0, 0), "b", new Counts(2, 2, 0, 0, 0, 1))));
    assertThat(topics.values(out, 4))
        .containsExactlyInAnyOrder("{'n':1}", "{'n':2}", "{'n':4}", "{'n':5}");
  }

  @Test
  void twoSourcesOfOneTopicHaveTheirOwnStartsAndAreBothReprocessed() {
    topics.create(in, 1);
    send("{'n':1}");
    String flow =
        "sources: {all: {topic: '#.in'}, news: {topic: '#.in', start: latest}}, steps: [%s], targets: [{input: all, topic: '#.all'}, {input: check, topic: '#.news'}]";
    publishFlow(flow.formatted("{op: assert, id: check, input: news, that: n < 2}"));
    send("{'n':2}");
    awaitCounts(2, 0, 1);

    control
        .flows()
        .publish(
            name,
            flow(flow.formatted("{op: assert, id: check, input: news, that: n < 3}")),
            new Reprocessing("earliest"));

    awaitCounts(6, 1, 0);
    assertThat(topics.values(own("#.all"), 4))
        .containsExactly("{'n':1}", "{'n':2}", "{'n':1}", "{'n':2}");
    assertThat(topics.values(own("#.news"), 2)).containsExactly("{'n':1}", "{'n':2}");
  }

  @Test
  void eachSourceIsCheckedDiffedAndMendedWithItsOwnRecords() {
    topics.create(in, 1);
    topics.create(own("#.b"), 1);
    send("{'name':' x'}");
    send("#.b", 0, "{'qty':'1'}");
    send("#.b", 0, "{'qty':'2 pcs'}");
    String flow =
        "sources: {a: {topic: '#.in'}, b: {topic: '#.b'}}, steps: [{op: trim, id: t, column: name}, {op: convert, id: c, input: b, column: %s, to: %s}], targets: [{input: t, topic: '#.out'}, {topic: '#.typed'}]";
    assertThatThrownBy(() -> publishFlow(flow.formatted("qyt", "integer")))
        .hasMessageContaining("\"qty\"");
    publishFlow(flow.formatted("qty", "integer"));
    awaitCounts(2, 0, 1);

    DiffReport diff = control.diffs().diff(name, flow(flow.formatted("qty", "string")), 100);
    assertThat(List.of(diff.records(), diff.same(), diff.changed(), diff.newlyAccepted()))
        .containsExactly(3L, 1L, 1L, 1L);
    String rerouted =
        flow.formatted("qty", "integer")
            .replace("topic: '#.out'", "topics: ['#.out', '#.x'], topic_from: \"'#.x'\"");
    assertThat(control.diffs().diff(name, flow(rerouted), 100).examples())
        .flatExtracting(DiffReport.DiffExample::cells)
        .extracting(DiffReport.DiffCell::after)
        .containsExactly(own("[\"#.x\"]"));
    assertThat(control.rejectService().groups(name, Selection.ALL).groups())
        .extracting(RejectGroup::source, RejectGroup::step)
        .containsExactly(tuple("b", "c"));

    MendReport mend =
        control
            .get(RejectRepairer.class)
            .propose(
                name,
                TestTopics.json(own("{'origin':'#.b/0/1','record':{'qty':'2'}}")).getBytes(UTF_8));
    assertThat(mend.mends()).isEqualTo(1);
    publishFlow(
        "sources: {a: {topic: '#.in'}, b: {topic: '#.b'}}, "
            + mend.rewired().substring(1, mend.rewired().length() - 1));
    control.rejectService().replay(name, Selection.ALL);
    send("{'name':' y'}");
    awaitCounts(4, 0, 0);
    assertThat(topics.values(own("#.typed"), 2)).containsExactly("{'qty':1}", "{'qty':2}");
    assertThat(topics.values(out, 2)).containsExactly("{'name':'x'}", "{'name':'y'}");
  }

  @Test
  void flowsThatFeedSeveralSourcesAreRenamedTracedAndKeptFromLoops() {
    publish("");
    String lower =
        "{name: '#-lower', sources: {up: {flow: '#'}, rest: {topic_pattern: '#[.]back[.].*'}}, targets: [{input: [up, rest], topics: ['#.x', '#.y'], topic_from: to}]}";
    control.flows().publish(name + "-lower", own(lower).getBytes(UTF_8));

    String loop =
        own("{name: '#-loop', source: {topics: ['#.z', '#.y']}, targets: [{topic: '#.back.1'}]}");
    assertThatThrownBy(() -> control.flows().publish(name + "-loop", loop.getBytes(UTF_8)))
        .hasMessageContaining(own("#.back.1 → #-lower → #.y → #-loop"));
    control.flows().rename(name, name + "-upper");
    assertThat(control.flows().history(name + "-lower").get(0).text())
        .contains(own("up: {flow: #-upper}"));
    assertThat(control.lineage("default", project -> true).things())
        .extracting(Lineage.Thing::name)
        .contains(out, own("#[.]back[.].*"), own("#.x"), own("#.y"));
  }

  @Test
  void aDatasetKeepsTheKeysThatItsValuesLack() {
    topics.create(in, 1);
    topics.create(own("#.names"), 1);
    topics.send(own("#.names"), 0, "c1", "{'name':'Ann'}");
    control.feeds().load(name, null, own("{topic: '#.names'}"), true);
    publish(own("{op: join, dataset: '#', keys: {customer: record_key}}"));
    topics.send(own("#.names"), 0, "c2", "{'name':'Bo'}");
    send("{'customer':'c1'}", "{'customer':'c2'}");

    awaitCounts(2, 0, 0);
    assertThat(topics.values(out, 2))
        .containsExactly("{'customer':'c1','name':'Ann'}", "{'customer':'c2','name':'Bo'}");
  }

  private String own(String text) {
    return text.replace("#", name);
  }

  private byte[] flow(String keys) {
    return own("{name: '#', " + keys + "}").getBytes(UTF_8);
  }

  private void publishFlow(String keys) {
    control.flows().publish(name, flow(keys));
  }

  private void send(String topic, int partition, String value) {
    topics.send(own(topic), partition, null, value);
  }

  private FlowStatus status() {
    return control.flows().status(name);
  }

  private Map<String, Counts> countsBySource() {
    return status().sources().stream()
        .collect(Collectors.toMap(SourceStatus::name, SourceStatus::counts));
  }
}
