package io.refinery.stream.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.stream.record.OutputRecord;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputBatchTest {
  @Test
  void aMessageToATaskKeepsItsPartitionThoughTheProducerKnowsOfFewer() {
    OutputBatch batch = new OutputBatch();
    batch.add(new OutputRecord("target", 3, null, null, List.of()), 0);
    batch.addForTask(new OutputRecord("shuffle", 3, null, null, List.of()), 0);
    List<String> sent = new ArrayList<>();

    batch.sendEach(topic -> 2, record -> sent.add(record.topic() + "-" + record.partition()));

    assertThat(sent).containsExactly("target-1", "shuffle-3");
  }
}
