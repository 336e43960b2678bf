package io.refinery.stream.kafka;

import static org.apache.kafka.streams.StreamsConfig.consumerPrefix;
import static org.apache.kafka.streams.StreamsConfig.producerPrefix;

import io.refinery.contracts.Topics;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/**
 * The settings that decide speed: fast, yet with buffers that fifty flows can each fill. The
 * benchmark gives its pass-through application the same.
 */
public final class StreamTuning {
  private static final int KIB = 1024;
  private static final int MIB = 1024 * KIB;
  public static final int BATCH_BYTES = 256 * KIB;
  private static final int POLL_RECORDS = 2_000;
  static final int BUFFERED_RECORDS = 2 * POLL_RECORDS;

  private StreamTuning() {}

  public static Map<String, Object> withBatchesOf(int batchBytes) {
    Map<String, Object> settings = new HashMap<>();
    // The shuffle and the commands are mostly empty, and must not hold up the source.
    settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    settings.put(consumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 100);
    settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, BUFFERED_RECORDS);

    settings.put(consumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 10_000);
    settings.put(consumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), POLL_RECORDS);
    settings.put(consumerPrefix(ConsumerConfig.FETCH_MAX_BYTES_CONFIG), 4 * MIB);
    // The next fetch goes out only when the last is nearly used up, and so is waited for.
    settings.put(consumerPrefix(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG), 4 * MIB);
    settings.put(consumerPrefix(ConsumerConfig.RECEIVE_BUFFER_CONFIG), -1);

    settings.put(producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), batchBytes);
    settings.put(producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "lz4");
    settings.put(
        producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG), Topics.INTERNAL_RECORD_BYTES);
    settings.put(
        producerPrefix(ProducerConfig.BUFFER_MEMORY_CONFIG),
        Topics.INTERNAL_RECORD_BYTES + 2L * MIB);
    settings.put(producerPrefix(ProducerConfig.SEND_BUFFER_CONFIG), -1);
    // The first write after a commit is often told to try again, as the markers are still going
    // out.
    settings.put(producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 10);
    return settings;
  }
}
