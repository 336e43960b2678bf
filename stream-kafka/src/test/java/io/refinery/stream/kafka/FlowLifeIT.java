package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.header;
import static io.refinery.testing.TestTopics.record;
import static io.refinery.testing.TestTopics.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.service.cluster.Cluster;
import io.refinery.stream.version.FlowVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowLifeIT extends OneFlow {
  private static final String KNOWN = "{op: validate, column: p, dataset: products}";

  @Test
  void waitsForItsTopicAndDatasetsAndFollowsAReplacedOne() {
    publish("topic: " + in + ", start: latest", KNOWN, "{topic: " + out + "}");
    awaitState(FlowState.WAITING, "the topic \"" + in + "\" does not exist");
    topics.create(in, 1);
    topics.send(in, 0, "1", "{'p':'tea'}");
    String lacking = "the dataset \"products\" is not loaded yet";
    awaitReport(new StreamReport(FlowState.WAITING, lacking, 1, Counts.NONE));

    load("products", "p", "tea");
    awaitCounts(1, 0, 0);
    load("products", "p", "milk");
    publish("{op: validate, column: p, dataset: stock}, " + KNOWN);
    awaitState(FlowState.WAITING, "\"stock\"");
    topics.send(in, 0, "2", "{'p':'tea'}");
    topics.send(in, 0, "3", "{'p':'milk'}");
    load("stock", "p", "tea", "milk");
    awaitCounts(2, 0, 1);

    assertThat(topics.read(out, 2))
        .extracting(r -> text(r.key()), r -> header(r, "refinery.version"))
        .containsExactly(tuple("1", "1"), tuple("3", "2"));
    load("products", "p", "tea");
    eventually()
        .until(
            () -> {
              topics.send(in, 0, "4", "{'p':'tea'}");
              return streams.report(name).counts().out() > 2;
            });
  }

  @Test
  void pausesAndResumesAlsoAcrossARestart() {
    topics.create(in, 1);
    topics.send(in, 0, "1", "{}");
    publish("");
    awaitCounts(1, 0, 0);

    deploy(true);
    topics.send(in, 0, "2", "{}");
    StreamReport paused = new StreamReport(FlowState.PAUSED, null, 1, new Counts(1, 1, 0, 0, 0));
    eventually().during(Duration.ofMillis(700)).until(() -> streams.report(name).equals(paused));
    stopInstance();
    startInstance();
    deploy(true);
    awaitReport(paused);

    deploy(false);
    awaitCounts(2, 0, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{op: deduplicate, column: id, within: 1h},"})
  void failsOnARecordAndGoesOnFromItUnderTheNextVersion(String before) {
    topics.create(in, 1);
    topics.send(
        Stream.of("{'id':1,'n':'1'}", "{'id':2,'n':'two'}", "{'id':3,'n':'3'}")
            .map(value -> record(in, 0, null, null, value))
            .toList());

    publish(before + "{op: convert, column: n, to: integer, on_error: fail}");
    awaitState(
        FlowState.FAILED, "step \"convert\", column \"n\" failed on the record " + in + "/0/1");
    assertThat(topics.values(out, 1)).containsExactly("{'id':1,'n':1}");
    restartInstance();
    awaitState(FlowState.FAILED, "two");

    publish(before + "{op: convert, column: n, to: integer, on_error: clear}");
    awaitCounts(3, 0, 0);
    assertThat(topics.values(out, 3))
        .containsExactly("{'id':1,'n':1}", "{'id':2,'n':null}", "{'id':3,'n':3}");
  }

  @Test
  void startsAtTheLatestOnceAndNeedsNoGroupOffsetsToGoOn() {
    topics.create(in, 2);
    topics.send(in, 0, null, "{'old':0}");
    topics.send(in, 1, null, "{'old':1}");
    publish("topic: " + in + ", start: latest", "", "{topic: " + out + "}");
    awaitCounts(0, 0, 0);
    topics.send(in, 0, null, "{'n':1}");
    awaitCounts(1, 0, 0);

    stopInstance();
    cluster.removeMember(own.application(), StateFolder.open(folder).memberId());
    cluster.deleteGroup(own.application());
    topics.send(in, 0, null, "{'n':2}");
    topics.send(in, 1, null, "{'n':3}");
    startInstance();
    deploy(false);

    awaitCounts(3, 0, 0);
    assertThat(topics.values(out, 3)).containsExactly("{'n':1}", "{'n':2}", "{'n':3}");
  }

  @Test
  void startsAtATime() {
    topics.create(in, 2);
    long start = Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();
    topics.send(
        List.of(
            record(in, 0, start - 1, null, "{'n':1}"),
            record(in, 0, start, null, "{'n':2}"),
            record(in, 1, start - 1, null, "{'n':3}")));

    publish("topic: " + in + ", start: 2020-01-01", "", "{topic: " + out + "}");

    awaitCounts(1, 0, 0);
    assertThat(topics.values(out, 1)).containsExactly("{'n':2}");
  }

  @Test
  void keepsCountsAndStateWhenTheSourceGrowsOrChanges() {
    String once = "{op: deduplicate, column: id, within: 1h}";
    topics.create(in, 2);
    topics.send(
        IntStream.range(0, 10)
            .mapToObj(id -> record(in, id % 2, null, null, "{'id':" + id + "}"))
            .toList());
    publish(once);
    awaitCounts(10, 0, 0);

    topics.create(in, 3);
    topics.send(
        IntStream.range(0, 11)
            .mapToObj(id -> record(in, 2, null, null, "{'id':" + id + "}"))
            .toList());
    awaitCounts(11, 10, 0);

    String other = name + ".other";
    topics.create(other, 1);
    topics.send(
        IntStream.range(0, 12)
            .mapToObj(id -> record(other, 0, null, null, "{'id':" + id + "}"))
            .toList());
    publish("topic: " + other, once, "{topic: " + out + "}");
    awaitCounts(12, 21, 0);
  }

  @Test
  void hasNoLagBehindMarkersAndAbortedRecords() {
    topics.create(in, 1);
    try (var producer = topics.producer(Map.of("transactional.id", name))) {
      producer.initTransactions();
      producer.beginTransaction();
      var unused = producer.send(record(in, 0, null, null, "{'n':1}"));
      producer.commitTransaction();
      producer.beginTransaction();
      IntStream.range(0, 50)
          .mapToObj(n -> producer.send(record(in, 0, null, null, "{}")))
          .toList()
          .forEach(Cluster::answer);
      producer.abortTransaction();
    }

    publish("");

    awaitCounts(1, 0, 0);
  }

  @Test
  void neverRunsAnOlderVersionThanAPartitionHasReached() {
    topics.create(in, 1);
    publish("");
    publish("{op: formula, column: v, expression: 2}");
    awaitCounts(0, 0, 0);
    topics.send(in, 0, null, "{}");
    awaitCounts(1, 0, 0);

    FlowVersion second = versions.remove(1);
    restartInstance();
    topics.send(in, 0, null, "{}");
    awaitState(FlowState.WAITING, "version 2 has not reached this instance");
    versions.add(second);
    deploy(false);

    awaitCounts(2, 0, 0);
    assertThat(topics.values(out, 2)).containsOnly("{'v':2}");
  }
}
