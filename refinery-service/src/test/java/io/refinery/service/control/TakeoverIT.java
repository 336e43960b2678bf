package io.refinery.service.control;

import static io.refinery.service.control.Instance.plain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refinery.contracts.Limits;
import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.VersionReport;
import io.refinery.local.broker.LocalBroker;
import io.refinery.service.catalog.BaseVersion;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.RequestConditions;
import io.refinery.service.cluster.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a cluster of its own, as it matters how the control topic came to be. */
class TakeoverIT {
  @TempDir private Path folder;
  private LocalBroker broker;
  private Wire wire;

  @BeforeEach
  void startBroker() throws IOException {
    broker = LocalBroker.start(folder.resolve("kafka"), 0);
    wire = new Wire(broker.bootstrap());
  }

  @AfterEach
  void stopBroker() {
    broker.close();
  }

  private Instance instance(String data) {
    return new Instance(wire.bootstrap(), folder.resolve(data));
  }

  private static String edition(int number) {
    return plain("edited") + "description: edition " + number;
  }

  @Test
  void aChangeIsMadeOnceAndOnlyToTheVersionThatWasSeenWhicheverInstanceIsAsked() {
    Function<Instance, Verdict> addOnce =
        asked ->
            new RequestConditions("k1", Map.of()).during(() -> asked.add("codes", "code\nB\n"));
    try (Instance second = instance("second")) {
      try (Instance first = instance("first")) {
        first.load("codes", "code\nA\n");
        CompletableFuture<Verdict> other =
            CompletableFuture.supplyAsync(() -> addOnce.apply(first));
        assertThat(addOnce.apply(second).version()).isEqualTo(other.join().version()).isEqualTo(2);
      }
      assertThat(addOnce.apply(second).version()).isEqualTo(2);
      assertThat(second.control.datasets().show("codes").rows()).isEqualTo(2);

      basedOn("edited", "0").during(() -> second.publish(edition(1)));
      for (String stale : List.of("0", "2", "1@2020-01-01T00:00:00Z")) {
        assertThatThrownBy(() -> basedOn("edited", stale).during(() -> second.publish(edition(2))))
            .hasMessageStartingWith("nothing was done");
      }
      assertThat(second.flows().status("edited").error()).isNull();
      assertThat(basedOn("edited", "1").during(() -> second.publish(edition(2))).version())
          .isEqualTo(2);
      assertThatThrownBy(() -> basedOn("edited", "1").during(() -> second.flows().delete("edited")))
          .hasMessageContaining("from version 1 to 2");
      assertThatThrownBy(
              () -> basedOn("codes", "1").during(() -> second.load("codes", "code\nC\n")))
          .hasMessageContaining("from version 1 to 2");
    }
  }

  private static RequestConditions basedOn(String name, String version) {
    return new RequestConditions(null, Map.of(name, BaseVersion.parse(name, version)));
  }

  @Test
  void worksThroughWhateverProducersLeftOnTheirOwnControlTopic() throws Exception {
    wire.create(Topics.FLOWS, 3);
    List<ProducerRecord<String, byte[]>> records = new ArrayList<>();
    for (int order = 0; order < 1_000; order++) {
      records.add(record(0, "order-" + order, "{\"id\": 1}".getBytes(UTF_8)));
    }
    records.add(record(0, null, plain("keyless").getBytes(UTF_8)));
    records.add(record(0, null, null));
    records.add(record(0, "mismatched", plain("other").getBytes(UTF_8)));
    records.add(record(0, "binary", new byte[] {(byte) 0xC3, 0x28}));
    records.add(record(0, "huge", new byte[Limits.FLOW_BYTES + 1]));
    records.add(record(0, "empty", new byte[0]));
    Random random = new Random(7);
    long start = System.currentTimeMillis();
    for (int i = 0; i < 30; i++) {
      records.add(
          new ProducerRecord<>(
              Topics.FLOWS, random.nextInt(3), start + i, "edited", edition(i).getBytes(UTF_8)));
    }
    wire.send(records);

    try (Instance server = instance("first")) {
      assertThat(server.flows().setPaused("edited", true).version()).isEqualTo(30);
      assertThat(server.flows().history("edited"))
          .extracting(VersionReport::text)
          .isEqualTo(IntStream.range(0, 30).mapToObj(TakeoverIT::edition).toList());
      assertThat(server.flows().status("keyless").error()).contains("has no key", "-k keyless");
      assertThat(server.flows().status("mismatched").error()).contains("is called \"other\"");
      assertThat(server.flows().status("binary").error()).contains("not UTF-8");
      assertThat(server.flows().status("huge").error()).contains("256 KiB");
      assertThat(server.flows().status("empty").error()).contains("null value");
      assertThat(server.flows().statuses()).hasSize(Limits.REFUSED_FLOWS + 1);
    }
  }

  private static ProducerRecord<String, byte[]> record(int partition, String key, byte[] value) {
    return new ProducerRecord<>(
        Topics.FLOWS, partition, System.currentTimeMillis() - 60_000, key, value);
  }

  @Test
  void handsOverWithoutLosingOrDoublingAndRebuildsFromCompactedTopicsAlone() throws Exception {
    Instance first = instance("first");
    await().atMost(Duration.ofMinutes(1)).until(first::isController);
    try (Instance second = instance("second")) {
      try (first) {
        second.load("codes", "code\nA\n");
        second.publish(edition(1));
        assertThat(first.flows().history("edited")).hasSize(1);
        assertThat(second.isController()).isFalse();
      }
      assertThat(second.publish(edition(2)).version()).isEqualTo(2);
      second.flows().setPaused("edited", true);
      assertThatThrownBy(() -> second.publish(plain("edited", "{op: nothing}")))
          .isInstanceOf(DeclinedException.class);
      compact(
          () -> second.flows().setPaused("edited", true),
          () -> wire.send(Topics.FLOWS, "none", null));
    }

    try (Instance third = instance("third")) {
      assertThat(third.flows().status("edited").error()).contains("nothing");
      assertThat(third.deployed.get("edited").versions()).hasSize(2);
      assertThat(third.deployed.get("edited").paused()).isTrue();
      assertThat(third.dataset("codes").index("code", false).contains("A", "A")).isTrue();
      assertThat(third.publish(edition(3)).version()).isEqualTo(3);
    }
  }

  /** The broker compacts only closed segments, and closes one only when more is written. */
  private void compact(Runnable... writes) {
    List<String> topics = List.of(Topics.FLOWS, ControlTopics.CATALOG.topic());
    try (Cluster cluster = wire.cluster()) {
      for (String topic : topics) {
        cluster.configure(topic, TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, "0");
        cluster.configure(topic, TopicConfig.MIN_CLEANABLE_DIRTY_RATIO_CONFIG, "0");
        cluster.configure(topic, TopicConfig.SEGMENT_MS_CONFIG, "100");
      }
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () -> {
              Stream.of(writes).forEach(Runnable::run);
              return topics.stream().allMatch(topic -> wire.read(topic).get(0).offset() > 0);
            });
  }

  @Test
  void saysThatTheBrokerIsAwayAndGoesOnWhenItIsBack() throws IOException {
    try (Instance server = instance("first")) {
      server.publish(edition(1));
      int port = broker.port();
      broker.close();

      assertThatThrownBy(() -> server.publish(edition(2)))
          .isInstanceOf(TimeoutException.class)
          .hasMessageContaining("does not answer");

      broker = LocalBroker.start(folder.resolve("kafka"), port);
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptionsMatching(
              away -> away instanceof RetriableException || away instanceof UnavailableException)
          .until(() -> server.flows().statuses().size() == 1);
      assertThat(server.publish(edition(3)).version()).isEqualTo(2);
    }
  }
}
