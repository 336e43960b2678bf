package io.refinery.stream.kafka;

import static org.apache.kafka.streams.StreamsConfig.mainConsumerPrefix;

import io.refinery.service.cluster.SharedRocksDb;
import io.refinery.stream.kafka.client.RecordBatches;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topology.CommitIntervals;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.version.ReadyVersion;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** The settings of a flow's application. */
final class StreamSettings {

  private StreamSettings() {}

  /** A batch that a topic refuses is split only down to this size, so it must suit every topic. */
  static int batchBytes(ReadyVersion version) {
    return (int)
        version.written().stream()
            .mapToLong(TopicConstraints::maxBytes)
            .reduce(StreamTuning.BATCH_BYTES, Math::min);
  }

  static StreamsConfig of(
      RuntimeContext context,
      FlowTopics topics,
      CommitIntervals commits,
      int batchBytes,
      int threads,
      int standbys) {
    Map<String, Object> settings = new HashMap<>(context.kafka().clientSettings());
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, topics.application());
    settings.put(StreamsConfig.CLIENT_ID_CONFIG, topics.application());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, commits.whileBehind().toMillis());
    settings.put(StreamsConfig.STATE_DIR_CONFIG, context.folder().path().toString());
    settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, SharedRocksDb.class);
    settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, threads);
    settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, standbys);
    settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    settings.put(
        mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), context.folder().instanceId());
    // A consumer's heartbeat thread wakes this often, which is the most that an idle flow does.
    settings.put(mainConsumerPrefix(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG), 250);
    // An instance that has restored its stores gets its share back within a minute, not ten.
    settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    settings.putAll(StreamTuning.withBatchesOf(batchBytes));
    settings.put(
        StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG,
        StreamTuning.BUFFERED_RECORDS / RecordBatches.MOST_RECORDS);
    settings.putAll(context.kafka().streamsTimeouts());
    return new Quiet(settings);
  }

  /** Does not write its hundred settings to the log at each start. */
  private static final class Quiet extends StreamsConfig {
    Quiet(Map<String, Object> settings) {
      super(settings, false);
    }
  }
}
