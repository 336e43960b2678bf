package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.bytes;
import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.header;
import static io.refinery.testing.TestTopics.record;
import static io.refinery.testing.TestTopics.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.engine.value.Json;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.stream.format.JsonRecords;
import io.refinery.stream.kafka.placement.PlacementLeader;
import io.refinery.testing.SharedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExactlyOnceIT extends OneFlow {
  private static final int PARTITIONS = 3;
  private static final int BURST = 1_500;

  private Process instance;
  private int version;
  private int sent;

  /** The next test need not wait for the end of a dead instance's session. */
  @Override
  @AfterEach
  void stopInstance() {
    try {
      killInstance();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    cluster.removeMember(
        PlacementLeader.GROUP, StateFolder.open(folder.resolve("killed")).instanceId());
    super.stopInstance();
  }

  private void killInstance() throws InterruptedException {
    if (instance != null) {
      instance.destroyForcibly().waitFor();
    }
  }

  @Test
  void writesEachRecordOnceAndInOrderThroughEditsAndKills() throws Exception {
    topics.create(in, PARTITIONS);
    launch();
    edit();
    // This instance only watches: a paused flow reads the ledger, but does not join.
    streams.deploy(
        new Deployment(name, own.incarnation(), Instance.deployment(name, 1).versions(), true));

    for (int kills = 0; kills < 3; kills++) {
      for (int edits = 0; edits < 3; edits++) {
        if (kills == 0) {
          loadUntilEveryPartitionShows(version);
        } else {
          loadUntilItMoves();
        }
        edit();
      }
      loadUntilItMoves();
      sendBurst();
      killInstance();
      launch();
      edit();
    }

    assertAllEndedOnceAndInOrder(FlowState.PAUSED);
  }

  @Test
  void writesEachRecordOnceAndInOrderWhenTwoInstancesHearOfEditsApart() throws Exception {
    topics.create(in, PARTITIONS);
    streams.deploy(Instance.deployment(name, 1));
    loadUntilEveryPartitionShows(1);

    Path second = folder.resolve("second");
    try (FlowStreams other =
        new KafkaFlowStreams(
            new KafkaAccess(topics.settings),
            second,
            datasets::get,
            new SimpleMeterRegistry(),
            new JsonRecords())) {
      other.deploy(Instance.deployment(name, 1));
      assertThat(other.report(name).counts().in()).isEqualTo(sent);
      eventually().until(() -> hasTasksOnTwoMembers(own.application()));
      for (int number = 2; number <= 6; number++) {
        other.deploy(Instance.deployment(name, number));
        sendBurst();
        eventually().until(() -> other.report(name).lag() < BURST || isWaiting(streams));
        streams.deploy(Instance.deployment(name, number));
        if (number <= 3) {
          loadUntilEveryPartitionShows(number);
        } else {
          loadUntilItMoves();
        }
      }
      assertAllEndedOnceAndInOrder(FlowState.RUNNING);
    }
  }

  private boolean isWaiting(FlowStreams instance) {
    return instance.report(name).state() == FlowState.WAITING;
  }

  private boolean hasTasksOnTwoMembers(String group) throws Exception {
    var members =
        topics.admin.describeConsumerGroups(List.of(group)).all().get().get(group).members();
    return members.stream()
            .filter(member -> !member.assignment().topicPartitions().isEmpty())
            .count()
        == 2;
  }

  private void assertAllEndedOnceAndInOrder(FlowState state) {
    List<Integer> kept = numbers(n -> n % 10 != 3 && n % 10 != 7);
    List<Integer> bad = numbers(n -> n % 10 == 7);
    Counts counts = new Counts(sent, kept.size(), sent - kept.size() - bad.size(), bad.size(), 0);
    awaitReport(new StreamReport(state, null, 0, counts));
    var written = topics.read(out, kept.size());
    assertThat(written.stream().map(r -> field(r, "n")).toList()).isEqualTo(kept);
    assertThat(topics.read(own.rejects(), bad.size()).stream().map(r -> field(r, "n")).toList())
        .isEqualTo(bad);
    assertThat(openRejects(Long.MAX_VALUE)).hasSameSizeAs(bad);
    assertThat(written)
        .allMatch(r -> header(r, "refinery.version").equals("" + field(r, "version")));
    for (var partition :
        written.stream().collect(Collectors.groupingBy(ConsumerRecord::partition)).values()) {
      List<Integer> seen = partition.stream().map(r -> field(r, "version")).toList();
      assertThat(seen).isSorted();
      assertThat(seen.stream().map(number -> number % 3).distinct()).hasSize(3);
    }
  }

  /** Keeps work in flight until a commit shows that records are being read. */
  private void loadUntilItMoves() {
    long before = streams.report(name).counts().in();
    sendBurst();
    eventually()
        .until(
            () -> {
              StreamReport report = streams.report(name);
              assertThat(report.counts().pending()).isNotNegative();
              if (report.lag() < BURST) {
                sendBurst();
              }
              return report.counts().in() > before;
            });
  }

  /** Left to chance, a slow machine would take some versions over before they met a record. */
  private void loadUntilEveryPartitionShows(int number) {
    long showing;
    do {
      sendBurst();
      eventually()
          .until(
              () -> streams.report(name).counts(),
              counts -> counts.in() == sent && counts.pending() == 0);
      showing =
          topics.read(out).stream()
              .filter(r -> header(r, "refinery.version").equals("" + number))
              .map(ConsumerRecord::partition)
              .distinct()
              .count();
      assertThat(sent)
          .as("records sent before version %d took over", number)
          .isLessThan(100 * BURST);
    } while (showing < PARTITIONS);
  }

  private void sendBurst() {
    topics.send(IntStream.range(sent, sent + BURST).mapToObj(this::order).toList());
    sent += BURST;
  }

  /** One order in ten has no id, and so passes keyed steps without the shuffle. */
  private ProducerRecord<byte[], byte[]> order(int n) {
    String value =
        "{'n':%d,'id':%s,'qty':'%s'}"
            .formatted(n, n % 10 == 5 ? "null" : n, n % 10 == 7 ? "many" : "2");
    return record(in, n % PARTITIONS, null, "k" + n % 7, value);
  }

  private List<Integer> numbers(Predicate<Integer> wanted) {
    return IntStream.range(0, sent)
        .boxed()
        .filter(wanted)
        .sorted(Comparator.comparing(n -> n % PARTITIONS))
        .toList();
  }

  private static int field(ConsumerRecord<byte[], byte[]> record, String field) {
    return ((Long) ((Map<?, ?>) Json.parse(text(record.value()))).get(field)).intValue();
  }

  private void edit() throws IOException {
    instance.getOutputStream().write(bytes(++version + "\n"));
    instance.getOutputStream().flush();
  }

  private void launch() throws IOException {
    instance =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // RocksDB unpacks its library there, and a killed process leaves it behind.
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Instance.class.getName(),
                SharedBroker.bootstrap(),
                folder.resolve("killed").toString(),
                name)
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(Path.of("target", "instance.log").toFile()))
            .start();
  }
}
