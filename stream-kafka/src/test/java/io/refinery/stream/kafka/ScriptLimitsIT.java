package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.value.Json;
import io.refinery.stream.version.FlowVersion;
import io.refinery.testing.TestTopics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ScriptLimitsIT extends OneFlow {
  private static final String UNRULY =
      """
      function transform(row) {
        let all = [];
        while (row.act == 'loop') {}
        while (row.act == 'hoard') all.push(new ArrayBuffer(1 << 22));
        if (row.act == 'throw') throw new Error('on purpose');
        if (row.act == 'recurse') transform(row);
        if (row.act == 'multiply') return Array(100001).fill(row);
        if (row.act == 'read') new java.io.File('.');
        return row;
      }
      """;

  /** The loops alone take longer than a transaction may, so they must be spread over several. */
  @Test
  void eachLimitCostsARowWhileAnotherFlowRunsOn() {
    String other = name + "-other";
    topics.create(in, 2);
    topics.create(other + ".in", 1);
    String calm = "{op: script, code: 'function transform(row) { return row; }'}";
    FlowVersion version =
        version(1, other, "topic: " + other + ".in", calm, "{topic: " + other + ".out}");
    streams.deploy(new Deployment(other, "first", List.of(version), false));
    publish("{op: script, time: 500ms, memory: 64m, code: " + Json.write(UNRULY) + "}");

    // Quick rows come first, as Kafka Streams then takes many between two looks at the clock.
    List<String> acts = new ArrayList<>(Collections.nCopies(2_000, "pass"));
    acts.addAll(Collections.nCopies(22, "loop"));
    acts.addAll(List.of("hoard", "throw", "recurse", "multiply", "read", "pass"));
    topics.send(
        acts.stream()
            .map(act -> TestTopics.record(in, 0, null, null, "{'act':'" + act + "'}"))
            .toList());

    Set<Long> rejectedMeanwhile = new HashSet<>();
    int sent = 0;
    long rejected = 0;
    while (rejected < 27 && sent < 1_000) {
      topics.send(other + ".in", 0, null, "{'n':" + sent + "}");
      long expected = ++sent;
      TestTopics.eventually().until(() -> streams.report(other).counts().out() == expected);
      rejected = streams.report(name).counts().rejected();
      rejectedMeanwhile.add(rejected);
    }
    assertThat(rejectedMeanwhile)
        .as("the other flow wrote between the loops' commits")
        .anyMatch(count -> count > 0 && count < 22);

    awaitCounts(2_001, 0, 27);
    assertThat(openRejects(100).stream().map(reject -> (String) reject.get("reason")).distinct())
        .satisfiesExactlyInAnyOrder(
            reason -> assertThat(reason).endsWith("limit of 500ms"),
            reason -> assertThat(reason).endsWith("limit of 64m"),
            reason -> assertThat(reason).startsWith("on purpose"),
            reason -> assertThat(reason).endsWith("nested too deeply"),
            reason -> assertThat(reason).contains("100001 rows"),
            reason -> assertThat(reason).contains("\"java\" is not defined"));
    topics.read(out, 2_001);
  }
}
