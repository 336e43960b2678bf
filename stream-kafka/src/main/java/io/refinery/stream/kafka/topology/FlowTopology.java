package io.refinery.stream.kafka.topology;

import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.client.OutputBatch;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.record.RecordLimits;
import io.refinery.stream.state.CacheBudget;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.Stores;

/**
 * The one topology of every flow. Task {@code n} reads partition {@code n} of each source topic,
 * the shuffle and the commands, and owns that partition of the ledger and the state.
 *
 * @param keySpread how many of the shuffle's partitions hold keys; it stays as the source grows
 * @param hasState whether there is a shuffle and a state store
 */
public record FlowTopology(
    FlowTopics topics,
    List<SourceTopic> sources,
    int keySpread,
    RecordLimits limits,
    boolean hasState,
    CommitIntervals commits,
    CommandsMigration migration,
    RecordFormats formats,
    Supervision supervision,
    Clock clock) {

  private static final String TASK = "refine";

  /** Finishing rows comes before starting more, so the shuffle's seem this much older. */
  private static final Duration SHUFFLE_HEAD_START = Duration.ofMinutes(1);

  private static final CacheBudget CACHE = new CacheBudget(Runtime.getRuntime().maxMemory() / 8);

  public Topology build(TaskLoads loads) {
    Topology topology = new Topology();
    List<String> inputs = new ArrayList<>(List.of("source", "commands"));
    List<String> stores = new ArrayList<>(List.of(FlowTopics.LEDGER_STORE));
    addSource(
        topology,
        "source",
        Duration.ZERO,
        sources.stream().map(SourceTopic::name).toArray(String[]::new));
    addSource(topology, "commands", Duration.ZERO, topics.commands());
    if (hasState) {
      addSource(topology, "shuffle", SHUFFLE_HEAD_START, topics.shuffle());
      inputs.add("shuffle");
      stores.add(FlowTopics.STATE_STORE);
    }
    CommitHooks hooks = new CommitHooks();
    topology.addProcessor(
        TASK, () -> new FlowProcessor(this, hooks, loads), inputs.toArray(String[]::new));
    topology.addStateStore(hooks.store(), TASK);
    for (String store : stores) {
      topology.addStateStore(
          Stores.keyValueStoreBuilder(
              Stores.persistentKeyValueStore(store), Serdes.ByteArray(), Serdes.ByteArray()),
          TASK);
    }
    return OutputBatch.addSink(topology, "write", TASK);
  }

  TaskContext context() {
    return new TaskContext(
        sources,
        topics.shuffle(),
        topics.commands(),
        keySpread,
        limits,
        CACHE,
        formats,
        supervision,
        clock);
  }

  private void addSource(Topology topology, String name, Duration headStart, String... read) {
    long earlier = headStart.toMillis();
    TimestampExtractor byTheClock =
        (record, partitionTime) -> {
          ((TimestampedValue) record.value()).timestamp = record.timestamp();
          return clock.millis() - earlier;
        };
    Deserializer<TimestampedValue> values = (from, value) -> new TimestampedValue(value);
    // Given a policy here, Kafka Streams lets the consumer reset nothing by itself.
    topology.addSource(
        AutoOffsetReset.earliest(), name, byTheClock, new ByteArrayDeserializer(), values, read);
  }
}
