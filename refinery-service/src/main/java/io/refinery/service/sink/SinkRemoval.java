package io.refinery.service.sink;

import io.refinery.contracts.stored.Retirement;
import io.refinery.service.cluster.Cluster;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.jspecify.annotations.Nullable;

/**
 * Lets the connectors of deleted flows write the rows that were counted as out, and then removes
 * them with their topics and groups. A topic that still holds rows is never removed.
 */
final class SinkRemoval {
  private final Cluster cluster;
  private final ConnectCluster connect;
  private final SinkOffsets backlogs;
  private final Set<Retirement> done = new HashSet<>();

  SinkRemoval(Cluster cluster, ConnectCluster connect, SinkOffsets backlogs) {
    this.backlogs = backlogs;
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
    // The ledger goes once no instance runs the flow, which could otherwise write more.
    if (all.contains(new FlowTopics(flow.getName(), flow.getIncarnation()).ledger())) {
      return false;
    }
    List<String> sinks =
        all.stream()
            .filter(topic -> topic.startsWith(prefix) && !topic.endsWith(Sink.REFUSED))
            .toList();
    Map<String, ConnectCluster.Connector> connectors =
        sinks.isEmpty() ? Map.of() : connect.connectors();
    boolean allGone = true;
    for (String sink : sinks) {
      allGone &= removeOnceWritten(sink, connectors.get(sink), flow.getSinks().get(sink));
    }
    return allGone;
  }

  private boolean removeOnceWritten(
      String sink,
      ConnectCluster.@Nullable Connector connector,
      @Nullable Map<String, String> settings) {
    if (holdsRows(sink)) {
      if (connector == null && settings != null) {
        connect.put(sink, settings);
      } else if (connector != null && connector.isPaused()) {
        connect.setPaused(sink, false);
      }
      return connector == null && settings == null;
    } else if (connector != null) {
      connect.delete(sink);
    }
    cluster.deleteGroup(Sink.groupOf(sink));
    // No flow is left to take late refusals as its rejects, so they stay where the sink put them.
    String refused = sink + Sink.REFUSED;
    if (cluster.find(refused) != null && isEmpty(new TopicPartition(refused, 0))) {
      cluster.deleteTopic(refused);
    }
    cluster.deleteTopic(sink);
    return true;
  }

  private boolean holdsRows(String sink) {
    SinkOffsets.Backlog backlog = backlogs.of(sink);
    return backlog != null && backlog.rows() > 0;
  }

  private boolean isEmpty(TopicPartition partition) {
    List<TopicPartition> one = List.of(partition);
    return cluster
        .offsets(one, OffsetSpec.earliest())
        .equals(cluster.offsets(one, OffsetSpec.latest()));
  }
}
