package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.bytes;
import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.header;
import static io.refinery.testing.TestTopics.json;
import static io.refinery.testing.TestTopics.record;
import static io.refinery.testing.TestTopics.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;

class TargetsAndRejectsIT extends OneFlow {
  private static final String TO_INTEGER = "{op: convert, id: count, column: n, to: integer}";

  @Test
  void keepsWhatARecordCameWithAndCreatesTopicsInTheSourcesImage() {
    topics.create(in, 3, Map.of("retention.ms", "999999999999", "max.message.bytes", "2000000"));
    long yearAgo = Instant.now().minus(Duration.ofDays(365)).toEpochMilli();
    var good = record(in, 2, yearAgo, "k", "{'n':'7','price':1.50}");
    good.headers().add("trace", bytes("t1")).add("refinery.version", bytes("9"));
    var bad = record(in, 1, yearAgo, "b", "{'n': 'seven'}");
    bad.headers().add("trace", bytes("t2"));
    topics.send(
        List.of(good, bad, record(in, 2, null, null, "{'n':8}"), record(in, 2, null, "k", null)));
    topics.send(List.of(new ProducerRecord<>(in, 1, null, new byte[] {'{', (byte) 0xFF})));

    publish(TO_INTEGER);
    awaitCounts(3, 0, 2);

    var written = topics.read(out, 3);
    assertThat(written)
        .extracting(ConsumerRecord::partition, r -> text(r.key()), r -> text(r.value()))
        .containsExactly(
            tuple(2, "k", json("{'n':7,'price':1.50}")),
            tuple(2, null, json("{'n':8}")),
            tuple(2, "k", null));
    assertThat(written.get(0).timestamp()).isEqualTo(yearAgo);
    assertThat(written.get(0).headers())
        .extracting(Header::key, h -> text(h.value()))
        .containsExactly(
            tuple("trace", "t1"),
            tuple("refinery.version", "1"),
            tuple("refinery.origin", in + "/2/0"));
    assertThat(cluster.find(out).settings()).isEqualTo(cluster.find(in).settings());

    var reject = topics.read(own.rejects(), 2).get(0);
    assertThat(reject.value()).isEqualTo(bad.value());
    assertThat(reject.timestamp()).isEqualTo(yearAgo);
    assertThat(
            Stream.of(
                "trace", "refinery.step", "refinery.column", "refinery.version", "refinery.origin"))
        .map(key -> header(reject, key))
        .containsExactly("t2", "count", "n", "1", in + "/1/0");
    assertThat(header(reject, "refinery.reason")).contains("seven");

    assertThat(openRejects(10))
        .extracting(
            r -> r.get("origin"),
            r -> r.get("step"),
            r -> r.get("record"),
            r -> r.get("record_base64"))
        .containsExactly(
            tuple(in + "/1/0", "count", Map.of("n", "seven"), null),
            tuple(in + "/1/1", "source", "{\uFFFD", "e/8="));
    assertThat(openRejects(1)).hasSize(1);
    assertThat(cluster.find(own.ledger()).settings()).containsEntry("cleanup.policy", "compact");
  }

  @Test
  void routesAndRekeysButSendsTombstonesOnlyWhereTheirKeyStillHolds() {
    topics.create(in, 3);
    topics.create(name + ".big", 2);
    topics.send(in, 2, "a", "{'who':'ann','n':5}");
    topics.send(in, 2, "b", "{'who':'bob','n':50}");
    topics.send(in, 2, "a", null);

    publish(
        "topic: " + in,
        "{op: formula, column: row, expression: row()}",
        "{topic: %s.big, when: n > 10}, {topic: %s, key: who, key_format: json}"
            .formatted(name, out));
    awaitCounts(3, 0, 0);

    assertThat(topics.read(name + ".big", 2))
        .extracting(ConsumerRecord::partition, r -> text(r.key()), r -> text(r.value()))
        .containsExactly(tuple(0, "b", json("{'who':'bob','n':50,'row':2}")), tuple(0, "a", null));
    assertThat(topics.read(out, 2))
        .extracting(r -> text(r.key()))
        .containsExactlyInAnyOrder("\"ann\"", "\"bob\"");
  }

  @Test
  void writesARowNowhereIfOneTargetWouldRefuseIt() {
    topics.create(in, 1, Map.of("message.timestamp.after.max.ms", "999999999"));
    topics.create(
        name + ".strict", 1, Map.of("cleanup.policy", "compact", "max.message.bytes", "2000"));
    long tomorrow = Instant.now().plus(Duration.ofDays(1)).toEpochMilli();
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    records.add(record(in, 0, null, null, "{'n':1}"));
    records.add(record(in, 0, null, "k", "{'n':'" + "x".repeat(3000) + "'}"));
    records.add(record(in, 0, tomorrow, "k", "{'n':1}"));
    // Together these are far more than the strict topic takes in one batch.
    IntStream.range(0, 200)
        .forEach(
            n -> records.add(record(in, 0, null, "k" + n, "{'n':'" + UUID.randomUUID() + "'}")));
    topics.send(records);

    publish("topic: " + in, "", "{topic: %s}, {topic: %s.strict}".formatted(out, name));
    awaitCounts(200, 0, 3);

    assertThat(topics.read(out, 200)).allMatch(r -> r.key().length > 1);
    assertThat(openRejects(10))
        .extracting(reject -> reject.get("step") + ": " + reject.get("reason"))
        .satisfiesExactly(
            reason -> assertThat(reason).startsWith("target: the record has no key"),
            reason -> assertThat(reason).contains("max.message.bytes"),
            reason -> assertThat(reason).contains("its timestamp"));
  }

  @Test
  void rejectsRecordsTooLargeToCarryToShuffleOrToKeepInRejects() {
    topics.create(in, 1, Map.of("max.message.bytes", "20000000"));
    topics.create(own.rejects(), 1, Map.of("max.message.bytes", "5000"));
    topics.send(in, 0, "huge", "{'n':'" + "x".repeat(9 << 20) + "'}");
    topics.send(in, 0, "doubles", "{'n':'" + "x".repeat(6 << 20) + "'}");
    topics.send(in, 0, "fits", "{'n':'" + "x".repeat(2 << 20) + "'}");

    publish("{op: formula, column: copy, expression: n}, {op: deduplicate, column: n, within: 1h}");
    awaitCounts(1, 0, 2);

    assertThat(topics.read(out, 1).get(0).value()).hasSizeGreaterThan(4 << 20);
    assertThat(topics.read(own.rejects(), 2))
        .extracting(r -> r.value().length, r -> header(r, "refinery.omitted"))
        .containsOnly(tuple(0, "true"));
    assertThat(openRejects(10))
        .extracting(reject -> reject.get("key"), reject -> reject.get("record") != null)
        .containsExactly(tuple(null, false), tuple("doubles", true));
  }

  @Test
  void showsMetricsUntilRetiredAndThenLeavesOnlyTargetsAndRejects() {
    topics.create(in, 1);
    topics.send(in, 0, "a", "{'n':1}");
    topics.send(in, 0, "b", "{'n':'x'}");
    publish(TO_INTEGER);
    eventually()
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              assertThat(
                      meters
                          .get("refinery.records")
                          .tags("flow", name, "fate", "out")
                          .functionCounter()
                          .count())
                  .isEqualTo(1);
              assertThat(
                      meters.get("refinery.rejects").tag("step", "count").functionCounter().count())
                  .isEqualTo(1);
            });

    streams.retire(name, own.incarnation());

    assertThat(streams.report(name)).isNull();
    assertThat(meters.getMeters()).isEmpty();
    eventually()
        .untilAsserted(
            () ->
                assertThat(topics.admin.listTopics().names().get())
                    .filteredOn(topic -> topic.contains(name))
                    .containsExactlyInAnyOrder(in, out, own.rejects()));
    assertThat(folder.resolve(own.application())).doesNotExist();
  }
}
