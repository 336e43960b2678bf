package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.stream.StoredSetup;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.TopicReader;
import io.refinery.testing.TestTopics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** How targets are made, where records go in them, and what happens when one is deleted. */
class TargetTopicsIT extends OneFlow {
  private static final String EXPLODE = "{op: explode, column: tags}";
  private static final Map<String, String> COMPACTED =
      Map.of("cleanup.policy", "compact", "retention.ms", "86400000");

  @Test
  void placesByKeyWhereTheTargetHasOtherPartitionsUnlessAnEarlierReleaseWroteIt() {
    String added = name + ".added";
    topics.create(in, 6);
    topics.create(out, 4);
    topics.create(added, 4);
    asIfAnEarlierReleaseRanIt(6);
    publish("");
    awaitCounts(0, 0, 0);
    publish("topic: " + in, "", "{topic: %s}, {topic: %s}".formatted(out, added));
    eventually().until(() -> streams.behind(name, 2) == null);

    topics.send(IntStream.range(0, 24).mapToObj(n -> record(in, 5, null, "k" + n, "{}")).toList());
    topics.send(in, 5, "k3", null);
    assertThat(topics.read(added, 25))
        .allMatch(each -> each.partition() == Utils.toPositive(Utils.murmur2(each.key())) % 4);
    assertThat(topics.read(out, 25)).extracting(ConsumerRecord::partition).containsOnly(1);
  }

  @Test
  void goesOnWhenTheTargetOfABusyFlowComesBackWithFewerPartitions() {
    topics.create(in, 4);
    publish("{op: deduplicate, column: n, within: 1h}");
    sendFrom(0);
    eventually().until(() -> streams.report(name).counts().out() > 0);

    sendFrom(2_000);
    topics.recreate(out, 1);
    sendFrom(4_000);
    awaitCounts(6_000, 0, 0);
    eventually()
        .untilAsserted(
            () ->
                assertThat(topics.read(out).stream().map(each -> TestTopics.text(each.value())))
                    .doesNotHaveDuplicates()
                    .filteredOn(value -> value.matches(".*:[45]\\d{3}}"))
                    .hasSize(2_000));
  }

  @Test
  void inheritsCompactionOnlyWhereEachKeyHasOneCurrentRow() {
    topics.create(in, 1, COMPACTED);
    topics.send(in, 0, "a", "{'country':'NZ','tags':[1,2]}");
    publish(
        "topic: " + in, "", "{topic: %s}, {topic: %s.keyed, key: country}".formatted(out, name));
    awaitCounts(1, 0, 0);
    publish("topic: " + in, EXPLODE, "{topic: %s.tags}".formatted(name));
    eventually().until(() -> streams.behind(name, 2) == null);

    assertThat(topics.find(out).settings()).containsAllEntriesOf(COMPACTED);
    for (String whole : List.of(name + ".keyed", name + ".tags")) {
      assertThat(topics.find(whole).settings())
          .containsAllEntriesOf(Map.of("cleanup.policy", "delete", "retention.ms", "-1"));
    }
  }

  @Test
  void writesNoRowsThatACompactedTargetWouldLose() {
    topics.create(in, 1);
    topics.create(out, 1, COMPACTED);
    topics.send(in, 0, "a", "{'tags':[1,2,2]}");
    publish(EXPLODE);
    awaitState(FlowState.WAITING, "the topic \"" + out + "\" is compacted");

    publish("topic: " + in, EXPLODE, "{topic: " + out + ", key: tags}");
    awaitCounts(0, 0, 1);
    assertThat(topics.values(out, 2)).containsExactly("{'tags':1}", "{'tags':2}");
    assertThat(openRejects(1).get(0).get("reason")).asString().contains("rows with one key");
  }

  @Test
  void runsOnWithSuchATargetOfAnEarlierReleaseButSaysSo() {
    topics.create(in, 1);
    topics.create(out, 1, COMPACTED);
    asIfAnEarlierReleaseRanIt(1);
    topics.send(in, 0, "a", "{'tags':[1,2]}");
    publish(EXPLODE);
    assertThat(topics.values(out, 2)).containsExactly("{'tags':1}", "{'tags':2}");
    awaitState(FlowState.RUNNING, "is compacted");
  }

  private void sendFrom(int first) {
    topics.send(
        IntStream.range(first, first + 2_000)
            .mapToObj(n -> record(in, n % 4, null, null, "{'n':" + n + "}"))
            .toList());
  }

  /** Such a setup has only the key spread and the starts. */
  private void asIfAnEarlierReleaseRanIt(int partitions) {
    try (TopicReader reader = new TopicReader(cluster)) {
      new FlowSetups(new KafkaAccess(topics.settings), cluster, reader)
          .update(own, none -> StoredSetup.newBuilder(none).setKeySpread(partitions).build());
    }
  }
}
