package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.TraceReport;
import io.refinery.contracts.report.TraceReport.TraceOutput;
import io.refinery.contracts.report.TraceReport.TraceStep;
import io.refinery.service.flow.Reprocessing;
import io.refinery.service.reject.Selection;
import io.refinery.service.trace.Traces;
import io.refinery.testing.TestTopics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TraceIT extends WholeServer {
  private final Traces traces = control.get(Traces.class);

  @Test
  void aWrittenAFilteredAndARejectedRecordAreTracedRightlyAfterTwoEdits() {
    topics.create(in, 2);
    control.datasets().load(name, csv("code,label\nA,first\n"));
    String join = "{op: join, id: look, dataset: " + name + ", keys: {code: code}}";
    publish(
        "{op: trim, id: tidy, column: code}, "
            + join
            + ", {op: filter, id: big, keep: n > 1},"
            + " {op: assert, id: small, that: n < 9}");
    send("{'code':' A','n':1}", "{'code':' A','n':2}", "{'code':'A','n':9}", "oops");
    awaitCounts(1, 1, 2);
    control.datasets().load(name, csv("code,label\nA,second\n"));
    publish(join + ", {op: filter, id: big, keep: n > 5}");
    topics.send(
        List.of(
            TestTopics.record(in, 0, null, "k1", "{'code':'A','n':1}"),
            TestTopics.record(in, 0, null, "k5", "{'code':'A','n':6}")));
    awaitCounts(2, 2, 2);
    publish("{op: formula, id: twice, column: n, expression: n * 2}");

    TraceReport written = trace(1);
    assertThat(told(written))
        .containsExactly(
            "1 out target",
            "tidy kept code: \" A\" > \"A\"",
            "look kept label: null > \"first\"",
            "big kept",
            "small kept",
            "target written");
    assertThat(written.datasets()).isEqualTo(Map.of(name, 1));
    assertThat(written.notes()).isEmpty();
    assertThat(written.outputs())
        .containsExactly(
            new TraceOutput(
                out + "/0/0", 1, "k1", TestTopics.json("{'code':'A','n':2,'label':'first'}")));
    assertThat(traces.byOrigin(name, out + "/0/0")).isEqualTo(written);
    assertThat(told(trace(0)))
        .startsWith("1 filtered big")
        .endsWith("look kept label: null > \"first\"", "big filtered");
    assertThat(told(trace(2)))
        .startsWith("1 rejected small")
        .endsWith("big kept", "small rejected");
    assertThat(told(trace(3))).containsExactly("1 rejected source", "source rejected");
    assertThat(traces.byOrigin(name, "refinery.rejects." + name + "/0/0")).isEqualTo(trace(2));
    TraceReport byKey = traces.byKey(name, "k1");
    assertThat(told(byKey))
        .containsExactly("2 filtered big", "look kept label: null > \"second\"", "big filtered");
    assertThat(byKey.others()).containsExactly(in + "/0/1");
    assertThat(traces.lastOutputs(name)).extracting(TraceOutput::key).containsExactly("k5", "k1");

    control.rejectService().replay(name, Selection.ALL);
    assertThat(told(trace(2)))
        .containsExactly("3 out target", "twice kept n: 9 > 18", "target written");
    assertThat(trace(2).notes()).singleElement().asString().contains("version 1 rejected it");
    control.rejectService().discard(name, Selection.ALL);
    assertThat(told(trace(3))).containsExactly("3 filtered source", "source rejected");

    control.datasets().delete(name, false);
    assertThat(told(trace(1)))
        .containsExactly("1 out target", "tidy kept code: \" A\" > \"A\"", "look unknown");
    assertThatThrownBy(() -> trace(6)).hasMessageContaining("no record at");
    assertThatThrownBy(() -> traces.byKey(name, "k9")).hasMessageContaining("the last 100,000");
    assertThatThrownBy(() -> traces.byOrigin(name, "refinery.catalog/0/0"))
        .hasMessageContaining("neither reads nor writes");
  }

  @Test
  void aGraphIsTracedWithoutGuessingStateOrShowingWhatItHides() {
    topics.create(in, 1);
    send("{'id':0,'email':'old@example.com','n':1}");
    String flow =
        """
        name: %s
        source: {topic: %s, start: latest}
        steps:
          - {op: deduplicate, id: once, column: id, within: 1h}
          - {op: formula, id: lower, column: email, expression: lower(email)}
          - {op: mask, id: hide, column: email}
          - {op: route, id: size, routes: {large: n > 5, small: "true"}}
          - {op: formula, id: stamp, input: size.small, column: token, expression: uuid()}
          - {op: lag, id: before, input: size.large, column: n, into: last, by: email}
        targets: [{input: [stamp, before], topic: %s}]
        """;
    control.flows().publish(name, flow.formatted(name, in, out).getBytes(UTF_8));
    TestTopics.eventually().until(() -> control.flows().status(name).state() == FlowState.RUNNING);
    String small = "{'id':1,'email':'Ann@example.com','n':1}";
    topics.send(
        Stream.of(small, small, "{'id':2,'email':'ann@example.com','n':7}")
            .map(value -> TestTopics.record(in, 0, null, "ann@example.com", value))
            .toList());
    awaitCounts(2, 1, 0);

    assertThat(trace(0).result()).isEqualTo("unread");
    assertThat(told(trace(1)))
        .startsWith("1 out target", "once kept", "lower kept email: \"(hidden)\" > \"(hidden)\"")
        .endsWith("size routed", "stamp kept token: ?", "target written");
    assertThat(told(trace(2))).containsExactly("1 filtered once", "once filtered");
    assertThat(told(trace(3))).startsWith("1 out target").endsWith("size routed", "before unknown");
    assertThat(List.of(trace(0), trace(1), trace(2), trace(3)).toString())
        .doesNotContainIgnoringCase("ann@")
        .doesNotContain("old@");
    String digest = TestTopics.text(topics.read(out).get(0).key());
    assertThat(traces.byKey(name, digest).origin()).isEqualTo(in + "/0/3");

    control
        .flows()
        .publish(name, text("{op: assert, id: never, that: n < 0}"), new Reprocessing("earliest"));
    awaitCounts(2, 1, 4);
    assertThat(told(trace(0))).containsExactly("2 rejected never", "never rejected");
    assertThat(told(trace(1))).containsExactly("2 rejected never", "never rejected");
  }

  private TraceReport trace(long offset) {
    return traces.byOrigin(name, in + "/0/" + offset);
  }

  private static List<String> told(TraceReport trace) {
    List<String> lines =
        new ArrayList<>(List.of(trace.version() + " " + trace.result() + " " + trace.step()));
    for (TraceStep step : trace.steps()) {
      String changes =
          step.changes().stream()
              .map(
                  each ->
                      " "
                          + each.column()
                          + ": "
                          + (each.known() ? each.before() + " > " + each.after() : "?"))
              .collect(Collectors.joining());
      lines.add(step.id() + " " + step.outcome() + changes);
    }
    return lines;
  }
}
