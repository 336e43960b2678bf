package io.refinery.service.cluster;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;

/**
 * Gives a new topic three replicas, or as many as there are brokers. Kafka's default is one, even
 * on a large cluster, and the loss of that broker would take flows and their state with it.
 */
public final class Replication {
  private static final String SETTING = "replication.factor";
  private static final int SAFE = 3;

  private final int most;
  private final int least;

  public Replication(KafkaAccess kafka) {
    Object chosen = kafka.clientSettings().get(SETTING);
    most = chosen == null ? SAFE : Integer.parseInt(chosen.toString().strip());
    least = chosen == null ? 1 : most;
  }

  /**
   * Only the controller's refusal tells how many brokers there are: a list of them lacks any that
   * is restarting, though it can be given a replica.
   *
   * @param request creates the topic and waits, throwing what the cluster answers
   */
  public void create(
      String topic, int partitions, Map<String, String> settings, Consumer<NewTopic> request) {
    for (int replicas = most; ; replicas--) {
      Map<String, String> all = new HashMap<>(settings);
      if (replicas >= SAFE) {
        all.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, String.valueOf((replicas + 1) / 2));
      }
      try {
        request.accept(new NewTopic(topic, partitions, (short) replicas).configs(all));
        return;
      } catch (InvalidReplicationFactorException tooFewBrokers) {
        if (replicas <= least) {
          throw tooFewBrokers;
        }
      }
    }
  }
}
