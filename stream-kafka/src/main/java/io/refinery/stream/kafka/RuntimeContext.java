package io.refinery.stream.kafka;

import io.refinery.engine.dataset.Datasets;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.topic.StreamAdmin;
import io.refinery.stream.kafka.topic.TopicReader;
import java.time.Clock;

/** What all the flows of a process share. */
record RuntimeContext(
    KafkaAccess kafka,
    StreamAdmin cluster,
    TopicReader reader,
    FlowSetups setups,
    StateFolder folder,
    Datasets datasets,
    RecordFormats formats,
    Clock clock) {

  TopicLayouts layouts() {
    return new TopicLayouts(cluster, setups);
  }

  SourceStarts starts() {
    return new SourceStarts(cluster, setups);
  }
}
