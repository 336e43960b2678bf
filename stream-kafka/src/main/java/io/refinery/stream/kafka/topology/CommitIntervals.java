package io.refinery.stream.kafka.topology;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/**
 * How long a task works between two commits. It waits for each, so it makes fewer while it has a
 * backlog, whose records are late already.
 */
public record CommitIntervals(Duration usual, Duration whileBehind) {
  private static final long USUAL_MILLIS = 100;
  private static final Duration WHILE_BEHIND = Duration.ofMillis(500);
  private static final long TRANSACTION_TIMEOUT_MILLIS = 10_000;

  /** The rest of a transaction's time is for slow records and slow brokers. */
  private static final int SHARE_OF_TIMEOUT = 20;

  /** Those that suit the operator's settings for Kafka. */
  public static CommitIntervals of(Map<String, Object> settings) {
    Duration usual = millis(settings, StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, USUAL_MILLIS);
    Duration timeout =
        millis(settings, ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, TRANSACTION_TIMEOUT_MILLIS);
    Duration safe = Collections.min(List.of(WHILE_BEHIND, timeout.dividedBy(SHARE_OF_TIMEOUT)));
    return new CommitIntervals(usual, Collections.max(List.of(usual, safe)));
  }

  private static Duration millis(Map<String, Object> settings, String name, long otherwise) {
    return Duration.ofMillis(
        Long.parseLong(settings.getOrDefault(name, otherwise).toString().strip()));
  }
}
