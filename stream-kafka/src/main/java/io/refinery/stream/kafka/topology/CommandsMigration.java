package io.refinery.stream.kafka.topology;

import io.refinery.service.cluster.Cluster;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.task.FlowTask;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Release 0.1 left a task's place in its commands to the group. This enters it in the ledger. */
public record CommandsMigration(Cluster cluster, FlowTopics topics) {
  void apply(FlowTask task, TopicPartition commands) {
    if (task.savedOffset(Ledger.COMMANDS).isEmpty()) {
      OffsetAndMetadata ofGroup = cluster.committed(topics.application()).get(commands);
      task.passCommandsBefore(ofGroup == null ? 0 : ofGroup.offset());
    }
  }
}
