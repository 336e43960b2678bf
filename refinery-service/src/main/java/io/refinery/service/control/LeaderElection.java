package io.refinery.service.control;

import io.refinery.contracts.Topics;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.cluster.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Whichever member of a consumer group is given the catalog's one partition is the controller. */
final class LeaderElection implements AutoCloseable {
  static final String GROUP = Topics.PREFIX + "controller";

  private final KafkaConsumer<byte[], byte[]> member;

  /**
   * Joins the group.
   *
   * @param instance lets a restarted process take its own place at once, without a timeout
   */
  LeaderElection(Cluster cluster, String instance) {
    member =
        cluster.consumer(
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                GROUP,
                ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
                instance,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "latest",
                // The least that brokers allow by default.
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                6_000,
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                500,
                ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                60_000,
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                CooperativeStickyAssignor.class.getName()));
    member.subscribe(List.of(ControlTopics.CATALOG.topic()));
  }

  boolean isWon(Duration wait) {
    member.pause(member.assignment());
    member.poll(wait);
    return member.assignment().contains(ControlTopics.CATALOG);
  }

  @Override
  public void close() {
    member.close(
        CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
            .withTimeout(Duration.ofSeconds(1)));
  }
}
