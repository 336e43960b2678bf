package io.refinery.stream.kafka.topology;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.stream.kafka.client.SmallApplication;
import io.refinery.testing.SharedBroker;
import io.refinery.testing.TestTopics;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitHooksIT {
  private static final int RECORDS = 5_000;

  private final String name = "hooks-" + UUID.randomUUID();
  private final CommitHooks hooks = new CommitHooks();
  private volatile int taken;

  /** Nothing more comes, so only a save within the last transaction can have the last count. */
  @Test
  void aTaskSavesInEachTransactionAndNotForEachRecord(@TempDir Path folder) {
    Topology topology =
        new Topology()
            .addSource("in", name)
            .addProcessor("count", Counting::new, "in")
            .addStateStore(hooks.store(), "count")
            .addStateStore(
                Stores.keyValueStoreBuilder(
                    Stores.inMemoryKeyValueStore("counts"), Serdes.String(), Serdes.String()),
                "count");
    try (TestTopics topics = new TestTopics(SharedBroker.bootstrap());
        KafkaStreams streams =
            new KafkaStreams(topology, SmallApplication.settings(topics.settings, name, folder))) {
      topics.create(name, 1);
      topics.send(
          IntStream.range(0, RECORDS).mapToObj(n -> record(name, 0, null, null, "")).toList());
      streams.start();

      eventually().until(() -> taken == RECORDS);
      eventually()
          .untilAsserted(
              () ->
                  assertThat(topics.read(name + "-counts-changelog"))
                      .extracting(saved -> TestTopics.text(saved.value()))
                      .endsWith(String.valueOf(RECORDS))
                      .hasSizeLessThan(RECORDS / 10));
    }
  }

  private final class Counting implements Processor<byte[], byte[], Void, Void> {
    private CommitHooks.Hook hook;
    private int count;

    @Override
    public void init(ProcessorContext<Void, Void> context) {
      KeyValueStore<String, String> counts = context.getStateStore("counts");
      hook = hooks.open(context, () -> counts.put("count", String.valueOf(count)));
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
      taken = ++count;
      hook.arm();
    }

    @Override
    public void close() {
      hook.close();
    }
  }
}
