package io.refinery.service.stream;

import static org.apache.kafka.streams.StreamsConfig.consumerPrefix;
import static org.apache.kafka.streams.StreamsConfig.mainConsumerPrefix;
import static org.apache.kafka.streams.StreamsConfig.producerPrefix;

import io.refinery.service.stream.task.ReadyVersion;
import io.refinery.service.stream.topic.Admission;
import io.refinery.service.stream.topic.FlowTopics;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** The settings of a flow's application: fast, yet with buffers that fifty flows can each fill. */
final class StreamSettings {
  private static final int KIB = 1024;
  private static final int MIB = 1024 * KIB;
  private static final int BATCH_BYTES = 256 * KIB;
  private static final int POLL_RECORDS = 2_000;

  private StreamSettings() {}

  /** A batch that a topic refuses is split only down to this size, so it must suit every topic. */
  static int batchBytes(ReadyVersion version) {
    return (int)
        Stream.concat(version.targets().stream(), Stream.of(version.rejects()))
            .mapToLong(Admission::maxBytes)
            .reduce(BATCH_BYTES, Math::min);
  }

  static StreamsConfig of(Site site, FlowTopics topics, int batchBytes) {
    Map<String, Object> settings = new HashMap<>(site.kafka().clientSettings());
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, topics.application());
    settings.put(StreamsConfig.CLIENT_ID_CONFIG, topics.application());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.STATE_DIR_CONFIG, site.folder().path().toString());
    settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, SharedRocksDb.class);
    settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    // The shuffle and the commands are mostly empty, and must not hold up the source.
    settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    settings.put(consumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 100);
    settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 2 * POLL_RECORDS);

    settings.put(
        mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), site.folder().instanceId());
    settings.put(consumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 10_000);
    settings.put(consumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), POLL_RECORDS);
    settings.put(consumerPrefix(ConsumerConfig.FETCH_MAX_BYTES_CONFIG), 4 * MIB);
    settings.put(consumerPrefix(ConsumerConfig.RECEIVE_BUFFER_CONFIG), -1);

    settings.put(producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), batchBytes);
    settings.put(producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "lz4");
    settings.put(producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG), FlowTopics.RECORD_BYTES);
    settings.put(
        producerPrefix(ProducerConfig.BUFFER_MEMORY_CONFIG), FlowTopics.RECORD_BYTES + 2L * MIB);
    settings.put(producerPrefix(ProducerConfig.SEND_BUFFER_CONFIG), -1);
    // The first write after a commit is often told to try again, as the markers are still going
    // out.
    settings.put(producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 10);
    return new Quiet(settings);
  }

  /** Does not write its hundred settings to the log at each start. */
  private static final class Quiet extends StreamsConfig {
    Quiet(Map<String, Object> settings) {
      super(settings, false);
    }
  }
}
