package io.refinery.service.catalog;

import io.refinery.contracts.Topics;
import io.refinery.service.cluster.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/** The topics that hold all that control knows. Each of its own has one partition. */
public final class ControlTopics {
  /** What the controller has decided. */
  public static final TopicPartition CATALOG = new TopicPartition(Topics.CATALOG, 0);

  /** What the controller is asked to do, apart from publishing and deleting flows. */
  public static final TopicPartition COMMANDS = new TopicPartition(Topics.PREFIX + "commands", 0);

  /** The rows of datasets. */
  public static final TopicPartition CHUNKS =
      new TopicPartition(Topics.PREFIX + "dataset-chunks", 0);

  public static final TopicPartition AUDIT = new TopicPartition(Topics.AUDIT, 0);

  private static final String POLICY = TopicConfig.CLEANUP_POLICY_CONFIG;
  private static final String COMPACT = TopicConfig.CLEANUP_POLICY_COMPACT;

  private ControlTopics() {}

  public static void create(Cluster cluster) {
    // The lag keeps a text that awaits its verdict, and a reply that awaits its reader.
    cluster.create(Topics.FLOWS, compacted(Duration.ofDays(7)));
    cluster.create(
        COMMANDS.topic(),
        Map.of(
            POLICY,
            TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.RETENTION_MS_CONFIG,
            String.valueOf(Duration.ofDays(7).toMillis())));
    cluster.create(AUDIT.topic(), Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1"));
    createOrCompact(cluster, CATALOG.topic(), Duration.ofHours(1));
    createOrCompact(cluster, Topics.FLOW_STATUS, Duration.ofDays(1));
    createOrCompact(cluster, CHUNKS.topic(), Duration.ZERO);
    // This refuses a cluster without topic ids.
    cluster.describe(List.of(CATALOG.topic()));
  }

  /** A client that looked at the topic first may have made it, with settings that expire data. */
  private static void createOrCompact(Cluster cluster, String topic, Duration lag) {
    // Some platforms refuse any change of this setting, even to what it is.
    if (!cluster.create(topic, compacted(lag)) && !cluster.setting(topic, POLICY).equals(COMPACT)) {
      cluster.configure(topic, POLICY, COMPACT);
    }
  }

  private static Map<String, String> compacted(Duration lag) {
    return Map.of(
        POLICY,
        COMPACT,
        TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG,
        String.valueOf(lag.toMillis()),
        TopicConfig.SEGMENT_BYTES_CONFIG,
        String.valueOf(64 << 20));
  }
}
