package io.refinery.service.stream;

import io.refinery.engine.dataset.Datasets;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.stream.format.RecordFormats;
import io.refinery.service.stream.topic.StreamAdmin;
import io.refinery.service.stream.topic.TopicReader;
import java.time.Clock;

/** What all the flows of a process share. */
record Site(
    KafkaAccess kafka,
    StreamAdmin cluster,
    TopicReader reader,
    Setups setups,
    StateFolder folder,
    Datasets datasets,
    RecordFormats formats,
    Clock clock) {

  Layouts layouts() {
    return new Layouts(cluster, setups);
  }
}
