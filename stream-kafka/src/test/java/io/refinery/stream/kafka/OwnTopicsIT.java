package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.FlowState;
import io.refinery.testing.TestTopics;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OwnTopicsIT extends OneFlow {
  @Test
  void hasTwoTopicsUntilItsFirstKeyedStepWhichLosesNoRecordThatWaits() {
    topics.create(in, 2);
    topics.send(
        Stream.of("{'id':1,'n':'1'}", "{'id':2,'n':'two'}", "{'id':2,'n':'3'}", "{'id':4,'n':'4'}")
            .map(value -> record(in, 0, null, null, value))
            .toList());
    publish("{op: convert, column: n, to: integer, on_error: fail}");
    awaitState(FlowState.FAILED, "two");
    assertThat(streams.report(name).counts().pending()).isPositive();
    assertThat(ownTopics()).containsExactlyInAnyOrder(own.commands(), own.ledger());

    publish(
        "{op: convert, column: n, to: integer, on_error: clear}, {op: deduplicate, column: id, within: 1h}");
    awaitCounts(3, 1, 0);
    assertThat(ownTopics()).containsExactlyInAnyOrderElementsOf(own.internal());

    restartInstance();
    topics.send(in, 1, null, "{'id':4,'n':'5'}");
    awaitCounts(3, 2, 0);
    assertThat(topics.values(out, 3))
        .containsExactly("{'id':1,'n':1}", "{'id':2,'n':null}", "{'id':4,'n':4}");
  }

  @Test
  void goesOnAfterAKillBetweenTheTwoTopicsForState() {
    topics.create(in, 2);
    topics.send(in, 0, null, "{'id':1}");
    publish("");
    awaitCounts(1, 0, 0);
    cluster.findOrCreate(own.shuffle(), 2, own.settingsOf(own.shuffle()));

    publish("{op: deduplicate, column: id, within: 1h}");
    TestTopics.eventually().until(() -> streams.behind(name, 2) == null);
    topics.send(in, 0, null, "{'id':2}");
    topics.send(in, 1, null, "{'id':2}");

    awaitCounts(2, 1, 0);
  }

  private List<String> ownTopics() {
    return cluster.topicNames().stream()
        .filter(topic -> topic.startsWith(own.application()))
        .toList();
  }
}
