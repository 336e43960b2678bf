package io.refinery.stream.kafka;

import io.refinery.engine.dataset.Datasets;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.client.IdleWatch;
import io.refinery.stream.kafka.placement.StatusLog;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.TopicWatch;
import java.time.Clock;
import java.util.List;

/** What all the flows of a process share. */
record RuntimeContext(
    KafkaAccess kafka,
    Cluster cluster,
    TopicReader reader,
    FlowSetups setups,
    IdleWatch idle,
    StatusLog statuses,
    TopicWatch watch,
    int standbys,
    StateFolder folder,
    Datasets datasets,
    RecordFormats formats,
    Clock clock) {

  /** Takes this instance's threads out of a flow's group, and gives their names. */
  List<String> leaveGroup(FlowTopics topics) {
    List<String> own =
        cluster.members(topics.application()).keySet().stream()
            .filter(member -> StateFolder.instanceOf(member).equals(folder.instanceId()))
            .toList();
    own.forEach(member -> cluster.removeMember(topics.application(), member));
    return own;
  }

  TopicLayouts layouts() {
    return new TopicLayouts(cluster, setups);
  }

  SourceStarts starts() {
    return new SourceStarts(cluster, setups);
  }
}
