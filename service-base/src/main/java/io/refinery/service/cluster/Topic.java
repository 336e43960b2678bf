package io.refinery.service.cluster;

import io.refinery.contracts.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/**
 * A topic as the cluster has it.
 *
 * @param id differs for a topic that was deleted and made again
 * @param settings those that a topic made in its image inherits
 */
public record Topic(String name, String id, int partitions, Map<String, String> settings) {
  private static final List<String> INHERITED =
      List.of(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.RETENTION_MS_CONFIG,
          TopicConfig.RETENTION_BYTES_CONFIG,
          TopicConfig.DELETE_RETENTION_MS_CONFIG,
          TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG,
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
          TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG,
          TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG);

  /** A long retention without these would fill the brokers' own disks. */
  private static final List<String> TIERING =
      List.of(
          TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG,
          TopicConfig.LOCAL_LOG_RETENTION_MS_CONFIG,
          TopicConfig.LOCAL_LOG_RETENTION_BYTES_CONFIG);

  static Map<String, String> inheritable(Config config) {
    Map<String, String> settings = new HashMap<>();
    for (ConfigEntry entry : config.entries()) {
      if (entry.value() != null
          && (INHERITED.contains(entry.name()) || TIERING.contains(entry.name()))) {
        settings.put(entry.name(), entry.value());
      }
    }
    if (!Boolean.parseBoolean(settings.get(TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG))) {
      settings.keySet().removeAll(TIERING);
    }
    return settings;
  }

  /**
   * The pattern for a topic that takes the records of all these: it has the most partitions and the
   * widest bounds of any, and is compacted only if all are.
   */
  public static Topic widest(List<Topic> topics) {
    Topic first = topics.get(0);
    if (topics.size() == 1) {
      return first;
    }
    boolean compacted =
        topics.stream().allMatch(topic -> topic.hasPolicy(TopicConfig.CLEANUP_POLICY_COMPACT));
    boolean alike =
        compacted
            && topics.stream()
                    .map(topic -> topic.hasPolicy(TopicConfig.CLEANUP_POLICY_DELETE))
                    .distinct()
                    .count()
                == 1;
    Map<String, String> settings = new HashMap<>();
    for (Topic topic : topics) {
      (compacted ? topic.settings : topic.settingsWithoutCompaction())
          .forEach(
              (name, value) ->
                  settings.merge(
                      name,
                      value,
                      name.equals(TopicConfig.CLEANUP_POLICY_CONFIG)
                          ? (one, other) ->
                              alike || !compacted ? one : TopicConfig.CLEANUP_POLICY_COMPACT
                          : TIERING.contains(name) ? (one, other) -> one : Topic::wider));
    }
    return new Topic(
        first.name,
        first.id,
        topics.stream().mapToInt(Topic::partitions).max().orElseThrow(),
        settings);
  }

  /** A negative bound is none. */
  private static String wider(String one, String other) {
    return Long.compareUnsigned(Long.parseLong(one), Long.parseLong(other)) < 0 ? other : one;
  }

  public List<TopicPartition> allPartitions() {
    return partitionsOf(name, partitions);
  }

  public static List<TopicPartition> partitionsOf(String name, int count) {
    return IntStream.range(0, count).mapToObj(p -> new TopicPartition(name, p)).toList();
  }

  /** The settings for a topic that keeps every record, and as long as this one keeps any. */
  public Map<String, String> settingsWithoutCompaction() {
    Map<String, String> whole = new HashMap<>(settings);
    if (!hasPolicy(TopicConfig.CLEANUP_POLICY_DELETE)) {
      whole.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
      whole.put(TopicConfig.RETENTION_BYTES_CONFIG, "-1");
    }
    whole.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
    return whole;
  }

  /** The settings for the rejects of this source. */
  public Map<String, String> settingsForRejects() {
    Map<String, String> rejects = settingsWithoutCompaction();
    rejects.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(Topics.INTERNAL_RECORD_BYTES));
    return rejects;
  }

  /** The settings for the topic of a sink, whose records stay until it has written them. */
  public Map<String, String> settingsForSink() {
    Map<String, String> sink = settingsForRejects();
    sink.keySet().removeAll(TIERING);
    sink.put(TopicConfig.RETENTION_MS_CONFIG, "-1");
    sink.put(TopicConfig.RETENTION_BYTES_CONFIG, "-1");
    // Purging frees whole segments only.
    sink.put(TopicConfig.SEGMENT_BYTES_CONFIG, String.valueOf(64 * 1024 * 1024));
    return sink;
  }

  /** The largest record that Refinery writes to it. */
  public long maxBytes() {
    return Math.min(number(TopicConfig.MAX_MESSAGE_BYTES_CONFIG), Topics.INTERNAL_RECORD_BYTES);
  }

  /** The age at which its records are deleted, if there is one. */
  public OptionalLong retentionMillis() {
    return isBounded(TopicConfig.RETENTION_MS_CONFIG)
        ? OptionalLong.of(number(TopicConfig.RETENTION_MS_CONFIG))
        : OptionalLong.empty();
  }

  public boolean isBoundedBySize() {
    return isBounded(TopicConfig.RETENTION_BYTES_CONFIG);
  }

  private boolean isBounded(String retention) {
    long bound = number(retention);
    return hasPolicy(TopicConfig.CLEANUP_POLICY_DELETE) && bound >= 0 && bound < Long.MAX_VALUE;
  }

  public boolean hasPolicy(String policy) {
    return settings.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "").contains(policy);
  }

  public long number(String setting) {
    String value = settings.get(setting);
    return value == null ? Long.MAX_VALUE : Long.parseLong(value);
  }
}
