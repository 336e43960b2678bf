package io.refinery.service.sink;

import io.refinery.contracts.stored.Retirement;
import io.refinery.service.stream.topic.Cluster;
import io.refinery.service.stream.topic.FlowTopics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.errors.GroupNotEmptyException;

/** Removes the connectors of deleted flows, and then their topics and groups. */
final class SinkRemoval {
  private final Cluster cluster;
  private final ConnectCluster connect;
  private final Set<Retirement> done = new HashSet<>();

  SinkRemoval(Cluster cluster, ConnectCluster connect) {
    this.cluster = cluster;
    this.connect = connect;
  }

  void follow(List<Retirement> retirements) {
    done.retainAll(new HashSet<>(retirements));
    for (Retirement retirement : retirements) {
      try {
        if (!done.contains(retirement) && remove(retirement)) {
          done.add(retirement);
        }
      } catch (ConnectCluster.Unmet | GroupNotEmptyException notYet) {
        // The next round tries again.
      }
    }
  }

  private boolean remove(Retirement flow) {
    String prefix = SinkTopics.prefix(flow.getName(), flow.getIncarnation());
    Set<String> all = cluster.topicNames();
    List<String> topics = all.stream().filter(name -> name.startsWith(prefix)).toList();
    if (!topics.isEmpty()) {
      connect.connectors().keySet().stream().filter(topics::contains).forEach(connect::delete);
    }
    // The ledger goes once no instance runs the flow, which could otherwise make its topics again.
    if (all.contains(new FlowTopics(flow.getName(), flow.getIncarnation()).ledger())) {
      return false;
    }
    for (String topic : topics) {
      cluster.deleteGroup(Sink.groupOf(topic));
      cluster.deleteTopic(topic);
    }
    return true;
  }
}
