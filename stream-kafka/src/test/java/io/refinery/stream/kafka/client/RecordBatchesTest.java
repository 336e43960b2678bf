package io.refinery.stream.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class RecordBatchesTest {
  private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

  private final RecordBatches batches = new RecordBatches();
  private final List<ConsumerRecord<byte[], byte[]>> records =
      LongStream.range(0, 250)
          .mapToObj(n -> new ConsumerRecord<byte[], byte[]>("orders", 0, 2 * n, null, null))
          .toList();
  private final ConsumerRecords<byte[], byte[]> polled =
      new ConsumerRecords<>(Map.of(ORDERS, records), Map.of(ORDERS, new OffsetAndMetadata(500)));

  @Test
  void aBatchWaitsAtItsFirstOffsetAndHoldsItsRecordsInOrder() {
    batches.took(1, 1_000);
    ConsumerRecords<byte[], byte[]> batched = batches.of(polled);

    assertThat(batched).extracting(ConsumerRecord::offset).containsExactly(0L, 200L, 400L);
    assertThat(batched).flatMap(each -> RecordBatches.recordsOf(each.headers())).isEqualTo(records);
    assertThat(batched.nextOffsets()).isEqualTo(polled.nextOffsets());
  }

  @Test
  void recordsGoAloneUntilTheyAreKnownToBeQuickAndOnceTheyAreSlow() {
    assertThat(batches.of(polled)).containsExactlyElementsOf(records);
    batches.took(1, 1_000);
    batches.took(100, 100_000_000);
    assertThat(batches.of(polled)).containsExactlyElementsOf(records);
  }

  @Test
  void aProducersHeaderOfTheSameNameIsNoBatch() {
    assertThat(RecordBatches.recordsOf(records.get(0).headers().add("refinery.batch", new byte[1])))
        .isNull();
  }
}
