package io.refinery.stream.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import io.refinery.testing.Cluster;
import io.refinery.testing.SharedBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FlowProducerIT {
  private final Cluster cluster = new Cluster(SharedBroker.bootstrap());
  private final String topic = "packed-" + UUID.randomUUID();
  private final List<Exception> failures = new CopyOnWriteArrayList<>();
  private final FlowProducer producer =
      new FlowProducer(
          Map.of(
              "bootstrap.servers",
              cluster.bootstrap(),
              "transactional.id",
              topic,
              "max.block.ms",
              600_000,
              "max.in.flight.requests.per.connection",
              1));

  @BeforeEach
  void begin() throws Exception {
    cluster.create(topic, 1, Map.of());
    producer.initTransactions();
    producer.beginTransaction();
  }

  @AfterEach
  void close() {
    producer.close(Duration.ZERO);
  }

  @Test
  void aCommitHasEveryRecordInOrderAndAnAbortLeavesNoneForTheNext() {
    IntStream.range(0, 1_234).forEach(n -> send("aborted"));
    producer.abortTransaction();
    producer.beginTransaction();
    List<String> sent = IntStream.range(0, 5_678).mapToObj(String::valueOf).toList();
    sent.forEach(this::send);
    producer.commitTransaction();

    List<String> read = new ArrayList<>();
    await()
        .untilAsserted(
            () -> {
              read.clear();
              cluster.readCommitted(topic, record -> read.add(record.value()));
              assertThat(read).isEqualTo(sent);
            });
  }

  @Test
  void aRecordThatTheSecondThreadCannotSendFailsTheCommitAndIsReported() {
    send("x".repeat(2 << 20));

    assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
    assertThat(failures).singleElement().isInstanceOf(RecordTooLargeException.class);
  }

  @Test
  @SuppressWarnings("removal") // Only a consumer in a group could give the metadata otherwise.
  void offsetsAreCommittedWithoutTheirLeadersEpoch() {
    TopicPartition partition = new TopicPartition(topic, 0);
    producer.sendOffsetsToTransaction(
        Map.of(partition, new OffsetAndMetadata(5, Optional.of(7), "note")),
        new ConsumerGroupMetadata(topic));
    producer.commitTransaction();

    try (Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrap()))) {
      await()
          .untilAsserted(
              () ->
                  assertThat(
                          admin
                              .listConsumerGroupOffsets(topic)
                              .partitionsToOffsetAndMetadata()
                              .get())
                      .containsEntry(
                          partition, new OffsetAndMetadata(5, Optional.empty(), "note")));
    }
  }

  @Test
  @SuppressWarnings("removal") // Only a consumer in a group could give the metadata otherwise.
  void cuttingItOffEndsTheWaitToCommitOffsetsOfADeletedTopic() {
    var offsets = Map.of(new TopicPartition(topic + ".deleted", 0), new OffsetAndMetadata(1));
    CompletableFuture<Void> commit =
        CompletableFuture.runAsync(
            () -> producer.sendOffsetsToTransaction(offsets, new ConsumerGroupMetadata(topic)));
    // Kafka 4.2 tries for ever. Where the call ends by itself, as in 4.4, there is nothing to cut
    // off.
    boolean waits =
        commit.handle((none, failure) -> false).completeOnTimeout(true, 2, TimeUnit.SECONDS).join();
    assumeThat(waits).as("this release keeps waiting").isTrue();

    producer.cutOff();
    await().atMost(Duration.ofMinutes(1)).until(commit::isCompletedExceptionally);
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void send(String value) {
    producer.send(
        new ProducerRecord<>(topic, value.getBytes(UTF_8)),
        (written, failure) -> failures.add(failure));
  }
}
