package io.refinery.stream.kafka.topic;

import io.refinery.contracts.Topics;
import io.refinery.contracts.stored.StoredFlow;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.TopicConfig;

/**
 * The names of what one flow keeps in Kafka. A flow published again after deletion starts anew.
 *
 * @param firstName what its group and its own topics are named after, as Kafka cannot rename those
 */
public record FlowTopics(String flow, String incarnation, String firstName, String rejects) {
  public static final String LEDGER_STORE = "ledger";
  public static final String STATE_STORE = "state";

  /** Those of a flow that was never renamed. */
  public FlowTopics(String flow, String incarnation) {
    this(flow, incarnation, flow, Topics.rejects(flow));
  }

  public static FlowTopics of(StoredFlow flow) {
    return new FlowTopics(
        flow.getName(),
        flow.getIncarnation(),
        Objects.requireNonNullElse(flow.getFirstName(), flow.getName()),
        Objects.requireNonNullElse(flow.getRejectsTopic(), Topics.rejects(flow.getName())));
  }

  /** The id of the Kafka Streams application, and so of its consumer group. */
  public String application() {
    return Topics.PREFIX + "stream." + firstName + "." + incarnation;
  }

  public String shuffle() {
    return application() + "-shuffle";
  }

  public String commands() {
    return application() + "-commands";
  }

  public String ledger() {
    return changelog(LEDGER_STORE);
  }

  public String state() {
    return changelog(STATE_STORE);
  }

  /** The topics that end with the flow. They have one partition for each task. */
  public List<String> internal() {
    return List.of(commands(), ledger(), shuffle(), state());
  }

  /** Those of them that a flow without state has. */
  public List<String> withoutState() {
    return List.of(commands(), ledger());
  }

  /** The settings of an internal topic. Nothing in one expires by age. */
  public Map<String, String> settingsOf(String topic) {
    boolean isLog = topic.equals(shuffle()) || topic.equals(commands());
    return Map.of(
        TopicConfig.CLEANUP_POLICY_CONFIG,
        isLog ? TopicConfig.CLEANUP_POLICY_DELETE : TopicConfig.CLEANUP_POLICY_COMPACT,
        TopicConfig.RETENTION_MS_CONFIG,
        "-1",
        TopicConfig.RETENTION_BYTES_CONFIG,
        "-1",
        // A changelog's entry has its source record's time, which the cluster's bounds might
        // refuse.
        TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
        "LogAppendTime",
        // The newest segment is neither compacted nor removed, and a restart reads all of it.
        TopicConfig.SEGMENT_BYTES_CONFIG,
        String.valueOf(16 * 1024 * 1024),
        TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
        String.valueOf(Topics.INTERNAL_RECORD_BYTES));
  }

  private String changelog(String store) {
    return application() + "-" + store + "-changelog";
  }
}
