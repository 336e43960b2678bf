package io.refinery.stream.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.Topic;
import io.refinery.testing.SharedBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class ConsumerControlIT {
  @Test
  void fetchesNothingFromACrowdedPartitionAndLeavesOtherPausesAlone() {
    Map<String, Object> settings = Map.of("bootstrap.servers", SharedBroker.bootstrap());
    SourceCursors cursors =
        new SourceCursors(
            List.of(new Topic("held-back", "id", 3, Map.of())), partition -> 0, () -> true);
    ConsumerControl control =
        new ConsumerControl(cursors, () -> () -> true, new IdleWatch(settings));
    try (Cluster cluster = new Cluster(new KafkaAccess(settings));
        var producer =
            new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        var consumer = control.consumer(settings)) {
      List<TopicPartition> partitions =
          cluster.findOrCreate("held-back", 3, Map.of()).allPartitions();
      partitions.forEach(
          each ->
              Cluster.answer(
                  producer.send(
                      new ProducerRecord<>("held-back", each.partition(), null, new byte[1]))));
      consumer.assign(partitions);
      partitions.forEach(each -> cursors.open(each, OptionalLong.empty()));
      AtomicBoolean crowded = new AtomicBoolean(true);
      control.watch(partitions.get(0), crowded::get);
      control.watch(partitions.get(1), crowded::get);
      consumer.pause(List.of(partitions.get(1)));

      assertThat(nextFetched(consumer)).containsExactly(partitions.get(2));
      assertThat(consumer.paused()).containsExactly(partitions.get(1));
      crowded.set(false);
      assertThat(nextFetched(consumer)).containsExactly(partitions.get(0));
    }
  }

  private static Set<TopicPartition> nextFetched(Consumer<byte[], byte[]> consumer) {
    return await()
        .pollInSameThread()
        .atMost(Duration.ofSeconds(60))
        .until(
            () -> consumer.poll(Duration.ofMillis(100)).partitions(),
            fetched -> !fetched.isEmpty());
  }
}
