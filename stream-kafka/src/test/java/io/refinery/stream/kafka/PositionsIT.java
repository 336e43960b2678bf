package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.contracts.stored.stream.StoredSetup;
import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.kafka.ledger.FlowLedger;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.ledger.LedgerFormat;
import io.refinery.stream.version.FlowVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What happens to a flow's place when its topics are deleted, made again or cut. */
class PositionsIT extends OneFlow {
  private final TopicPartition first = new TopicPartition(in, 0);

  @Test
  void readsAllOfASourceThatIsMadeAgainOnceAndCountsTheBacklogThatWentWithTheOld() {
    topics.create(in, 1);
    List<String> old = send("old", 100);
    publish("");
    awaitCounts(100, 0, 0);

    // Longer than the old one, so that the running consumer's offset fits the new topic too.
    topics.recreate(in, 1);
    List<String> second = send("second", 300);
    awaitCounts(400, 0, 0);

    deploy(true);
    send("lost", 50);
    eventually().until(() -> streams.report(name).lag() == 50);
    topics.recreate(in, 2);
    List<String> third = send("third", 500);
    deploy(false);
    awaitRunning(new Counts(900, 900, 0, 0, 0, 50));
    assertThat(topics.values(out, 900))
        .startsWith(old.toArray(String[]::new))
        .containsSequence(second)
        .endsWith(third.toArray(String[]::new));

    restartInstance();
    awaitRunning(new Counts(900, 900, 0, 0, 0, 50));
  }

  @Test
  void countsTheBacklogOfASourceThatIsDeletedWhileNoInstanceRuns() {
    topics.create(in, 1);
    send("read", 10);
    publish("");
    awaitCounts(10, 0, 0);
    deploy(true);
    send("lost", 50);
    awaitGauge("refinery.flow.lag", 50);
    stopInstance();

    topics.recreate(in, 1);
    send("new", 5);
    startInstance();
    deploy(false);

    awaitRunning(new Counts(15, 15, 0, 0, 0, 50));
  }

  @Test
  void keepsWatchingItsOtherSourcesWhileOneIsMissing() {
    String other = name + ".other";
    topics.create(in, 1);
    topics.create(other, 1);
    send("read", 10);
    publish("topics: [%s, %s]".formatted(in, other), "", "{topic: " + out + "}");
    eventually().until(() -> streams.report(name).counts().out() == 10);

    topics.deleteTopic(other);
    awaitState(FlowState.WAITING, "does not exist yet");
    send("lost", 50);
    awaitGauge("refinery.flow.lag", 50);
    topics.recreate(in, 1);
    topics.create(other, 1);

    eventually()
        .until(() -> streams.report(name).counts(), new Counts(10, 10, 0, 0, 0, 50)::equals);
  }

  @Test
  void takesEachOrderOnceWhateverOffsetItsGroupHolds() {
    topics.create(in, 1);
    publish("");
    send("one", 1);
    awaitCounts(1, 0, 0);
    // The instance's own would close with it.
    try (FlowLedger ledger = new FlowLedger(new KafkaAccess(topics.settings), cluster, own, null)) {
      List<String> receipts = new ArrayList<>();
      ledger.order(0, new StoredSettlement("taken", true, 1, Map.of(), List.of()));
      awaitReceipt(ledger, receipts, "taken");
      stopInstance();
      ledger.order(0, new StoredSettlement("waiting", true, 1, Map.of(), List.of()));

      resetGroup(new TopicPartition(own.commands(), 0), 2);
      awaitReceipt(ledger, receipts, "waiting");
      stopInstance();
      ledger.order(0, new StoredSettlement("last", true, 1, Map.of(), List.of()));
      resetGroup(new TopicPartition(own.commands(), 0), 0);
      awaitReceipt(ledger, receipts, "last");

      stopInstance();
      forgetPlaceInCommands();
      ledger.order(0, new StoredSettlement("upgraded", true, 1, Map.of(), List.of()));
      resetGroup(new TopicPartition(own.commands(), 0), 3);
      awaitReceipt(ledger, receipts, "upgraded");

      assertThat(receipts).containsExactly("taken", "waiting", "last", "upgraded");
    }
  }

  /** Leaves the position as release 0.1 had it. */
  private void forgetPlaceInCommands() {
    var last =
        topics.read(own.ledger()).stream()
            .filter(entry -> LedgerFormat.isPosition(entry.key()))
            .reduce((earlier, later) -> later)
            .orElseThrow();
    StoredPosition position = LedgerFormat.POSITIONS.decode(last.value());
    assertThat(position.getOffsets().remove(Ledger.COMMANDS)).isEqualTo(3);
    topics.send(
        List.of(
            new ProducerRecord<>(
                own.ledger(), 0, last.key(), LedgerFormat.POSITIONS.encode(position))));
  }

  @Test
  void goesOnFromItsLedgerWhateverOffsetItsGroupHolds() {
    topics.create(in, 1);
    send("old", 10);
    publish("");
    awaitCounts(10, 0, 0);
    stopInstance();

    topics.recreate(in, 1);
    send("new", 40);
    resetGroup(first, 10);
    awaitCounts(50, 0, 0);
  }

  @Test
  void countsRecordsThatExpireUnreadButNeitherMarkersNorWhatWentBeforeItsStart() {
    topics.create(in, 1, Map.of("retention.ms", String.valueOf(Duration.ofDays(4).toMillis())));
    send("before", 7);
    topics.purge(first, 7L);
    try (var producer = topics.producer(Map.of("transactional.id", name))) {
      producer.initTransactions();
      producer.beginTransaction();
      var unused = producer.send(record(in, 0, null, null, "{}"));
      producer.commitTransaction();
    }
    publish("");
    awaitCounts(1, 0, 0);
    topics.purge(first, 9L);
    stopInstance();

    long old = Instant.now().minus(Duration.ofHours(80)).toEpochMilli();
    topics.send(IntStream.range(0, 80).mapToObj(n -> record(in, 0, old, null, "{}")).toList());
    send("fresh", 20);
    startInstance();
    deploy(true);
    awaitGauge("refinery.records.expiring", 80);
    assertThat(streams.report(name).counts().missed()).isZero();

    topics.purge(first, 89L);
    awaitReport(new StreamReport(FlowState.PAUSED, null, 20, new Counts(1, 1, 0, 0, 0, 80)));
    deploy(false);
    awaitRunning(new Counts(21, 21, 0, 0, 0, 80));
    awaitGauge("refinery.records.missed", 80);
    awaitGauge("refinery.records.expiring", 0);
  }

  @Test
  void aStartThatAnEarlierReleaseLeftWithoutOffsetsIsTheSourcesBeginning() {
    topics.create(in, 1);
    send("expired", 7);
    topics.purge(first, 7L);
    send("kept", 3);
    StoredStart released = new StoredStart(topics.find(in).id(), List.of(), Map.of());
    KafkaAccess kafka = new KafkaAccess(topics.settings);
    try (TopicReader reader = new TopicReader(cluster)) {
      FlowSetups setups = new FlowSetups(kafka, cluster, reader);
      setups.update(
          own,
          none ->
              StoredSetup.newBuilder(none).setKeySpread(1).setStarts(Map.of(in, released)).build());

      publish("");

      awaitCounts(3, 0, 0);
      assertThat(setups.read(own).getStarts().get(in).getOffsets()).containsExactly(7L);
    }
  }

  @Test
  void failsRatherThanStartAgainWhenItsLedgerIsDeleted() {
    topics.create(in, 1);
    send("once", 5);
    publish("");
    awaitCounts(5, 0, 0);

    topics.deleteTopic(own.ledger());
    awaitState(FlowState.FAILED, "someone deleted " + own.ledger());
    restartInstance();
    awaitState(FlowState.FAILED, "someone deleted " + own.ledger());
    assertThat(topics.read(out)).hasSize(5);
  }

  @Test
  void failsWhenTheTopicOfASinkIsDeleted() {
    String sink = "refinery.sink." + name;
    topics.create(in, 1);
    FlowVersion plain = version(1, name, "topic: " + in, "", "{connection: shop, table: orders}");
    Flow routed = plain.flow().withTargets(List.of(plain.flow().targets().get(0).through(sink)));
    versions.add(new FlowVersion(1, routed, plain.sources()));
    deploy(false);
    awaitCounts(0, 0, 0);

    topics.deleteTopic(sink);
    awaitState(FlowState.FAILED, "someone deleted " + sink);
  }

  /** Moves the offset of a stopped flow's group, and starts the flow again. */
  private void resetGroup(TopicPartition partition, long offset) {
    cluster.removeMember(own.application(), StateFolder.open(folder).memberId());
    var offsets = Map.of(partition, new OffsetAndMetadata(offset));
    Cluster.answer(topics.admin.alterConsumerGroupOffsets(own.application(), offsets).all());
    startInstance();
    deploy(false);
  }

  private static void awaitReceipt(FlowLedger ledger, List<String> receipts, String id) {
    eventually()
        .pollInSameThread()
        .until(
            () -> {
              ledger.receipts().forEach(receipt -> receipts.add(receipt.getId()));
              return receipts.contains(id);
            });
  }

  private List<String> send(String batch, int count) {
    List<String> values =
        IntStream.range(0, count).mapToObj(n -> "{'" + batch + "':" + n + "}").toList();
    topics.send(values.stream().map(value -> record(in, 0, null, null, value)).toList());
    return values;
  }

  private void awaitRunning(Counts counts) {
    awaitReport(new StreamReport(FlowState.RUNNING, null, 0, counts));
  }

  private void awaitGauge(String gauge, double value) {
    eventually()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(meters.get(gauge).gauge().value()).isEqualTo(value));
  }
}
