package io.refinery.stream.kafka.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Hands Kafka Streams runs of records as one, to cut what its queues and metrics cost for each. A
 * batch has its first record's offset, which is where to go on from while it waits. No commit can
 * come within one, so each is sized to take about a millisecond.
 */
public final class RecordBatches {
  public static final int MOST_RECORDS = 100;

  private static final long NANOS = 1_000_000;
  private static final String HEADER = "refinery.batch";

  private int size = 1;

  /** No producer can make this header, as it never exists as bytes. */
  private record Contents(List<ConsumerRecord<byte[], byte[]>> records) implements Header {
    @Override
    public String key() {
      return HEADER;
    }

    @Override
    public byte @Nullable [] value() {
      return null;
    }
  }

  RecordBatches() {}

  /** The records of a batch with these headers, or null for a record that stands for itself. */
  public static @Nullable List<ConsumerRecord<byte[], byte[]>> recordsOf(Headers headers) {
    return headers.lastHeader(HEADER) instanceof Contents batch ? batch.records : null;
  }

  /** Notes how long some records took. */
  public void took(int records, long nanos) {
    size = (int) Math.max(1, Math.min(MOST_RECORDS, NANOS * records / Math.max(1, nanos)));
  }

  ConsumerRecords<byte[], byte[]> of(ConsumerRecords<byte[], byte[]> polled) {
    int most = size;
    if (most == 1 || polled.count() < 2) {
      return polled;
    }
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> batched = new HashMap<>();
    for (TopicPartition partition : polled.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
      List<ConsumerRecord<byte[], byte[]>> batches = new ArrayList<>();
      for (int from = 0; from < records.size(); from += most) {
        batches.add(of(records.subList(from, Math.min(records.size(), from + most))));
      }
      batched.put(partition, batches);
    }
    return new ConsumerRecords<>(batched, polled.nextOffsets());
  }

  private static ConsumerRecord<byte[], byte[]> of(List<ConsumerRecord<byte[], byte[]>> records) {
    ConsumerRecord<byte[], byte[]> first = records.get(0);
    ConsumerRecord<byte[], byte[]> batch =
        new ConsumerRecord<>(first.topic(), first.partition(), first.offset(), null, null);
    batch.headers().add(new Contents(records));
    return batch;
  }
}
