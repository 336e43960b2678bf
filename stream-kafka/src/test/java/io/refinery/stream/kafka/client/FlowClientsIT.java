package io.refinery.stream.kafka.client;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.service.cluster.Topic;
import io.refinery.stream.record.OutputRecord;
import io.refinery.testing.SharedBroker;
import io.refinery.testing.TestTopics;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What this package counts on, and Kafka Streams allows without promising it. */
class FlowClientsIT {
  private final TestTopics topics = new TestTopics(SharedBroker.bootstrap());
  private final IdleWatch idle = new IdleWatch(topics.settings);
  private final String name = "clients-" + UUID.randomUUID();
  private final String in = name + ".in";
  private final String out = name + ".out";
  private final AtomicBoolean firstIsCrowded = new AtomicBoolean();
  private final AtomicInteger idChecks = new AtomicInteger();
  private final List<Integer> batchSizes = new CopyOnWriteArrayList<>();
  private final List<OffsetJump> jumps = new CopyOnWriteArrayList<>();
  private KafkaStreams streams;
  private FlowClients clients;
  @TempDir Path folder;

  @AfterEach
  void close() {
    if (streams != null) {
      clients.dismiss();
      streams.close();
    }
    idle.close();
    topics.close();
  }

  @Test
  void batchesAndJumpsReachTheProcessorAndBatchesTheProducer() {
    topics.create(in, 1);
    List<String> values = IntStream.range(0, 3_000).mapToObj(String::valueOf).toList();
    topics.send(values.stream().map(value -> record(in, 0, null, null, value)).toList());
    topics.purge(new TopicPartition(in, 0), 10);

    start(1);

    assertThat(topics.values(out, 2_990)).isEqualTo(values.subList(10, 3_000));
    assertThat(jumps).containsExactly(new OffsetJump(10, 10));
    assertThat(batchSizes).contains(RecordBatches.MOST_RECORDS);
  }

  @Test
  void oneTasksPartitionWaitsWhileAnothersIsRead() {
    topics.create(in, 2);
    topics.send(in, 0, null, "held");
    topics.send(in, 1, null, "free");
    firstIsCrowded.set(true);

    start(2);

    assertThat(topics.values(out, 1)).containsExactly("free");
    eventually().until(this::isNapping);
    assertThat(topics.values(out, 1)).containsExactly("free");
    firstIsCrowded.set(false);
    assertThat(topics.values(out, 2)).containsExactly("held", "free");
  }

  @Test
  void newMetadataHasTheSourcesIdCheckedBeforeMoreIsRead() {
    topics.create(in, 1);
    topics.send(in, 0, null, "first");
    start(1);
    topics.values(out, 1);
    int before = idChecks.get();

    eventually()
        .until(
            () -> {
              topics.send(in, 0, null, "next");
              return idChecks.get() > before;
            });
  }

  @Test
  void aSleeperIsWokenByARecordOfItsOwnAlone() {
    topics.create(in, 2);
    IdleWatch.Sleeper woken = idle.sleeper();
    IdleWatch.Sleeper other = idle.sleeper();
    topics.send(in, 0, null, "x");

    eventually()
        .pollInSameThread()
        .until(
            () -> {
              woken.nap(Map.of(new TopicPartition(in, 0), 0L));
              return !woken.isIdle();
            });
    var atTheEnd = Map.of(new TopicPartition(in, 0), 1L, new TopicPartition(in, 1), 0L);
    eventually()
        .pollInSameThread()
        .during(IdleWatch.HAND_OVER.multipliedBy(2))
        .until(
            () -> {
              other.nap(atTheEnd);
              return other.isIdle();
            });
  }

  private boolean isNapping() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey().getName().startsWith(name))
        .flatMap(thread -> List.of(thread.getValue()).stream())
        .anyMatch(frame -> frame.getClassName().equals(IdleWatch.Sleeper.class.getName()));
  }

  private void start(int partitions) {
    topics.create(out, partitions);
    List<Topic> sources = List.of(new Topic(in, "id", partitions, Map.of()));
    clients =
        new FlowClients(
            () ->
                new ConsumerControl(
                    new SourceCursors(
                        sources, partition -> 0, () -> idChecks.incrementAndGet() > 0),
                    () -> () -> true,
                    idle),
            id -> {});
    Topology topology =
        new Topology()
            .addSource(AutoOffsetReset.earliest(), "in", in)
            .addProcessor("copy", Copy::new, "in");
    Map<String, Object> access = new HashMap<>(topics.settings);
    access.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.METADATA_MAX_AGE_CONFIG), 500);
    StreamsConfig settings = SmallApplication.settings(access, name, folder);
    streams = new KafkaStreams(OutputBatch.addSink(topology, "out", "copy"), settings, clients);
    streams.start();
  }

  private final class Copy extends ContextualProcessor<byte[], byte[], byte[], String> {
    private int partition;

    @Override
    public void init(ProcessorContext<byte[], String> context) {
      super.init(context);
      partition = context.taskId().partition();
      ConsumerControl control = ConsumerControl.ofThisThread();
      control.cursors().open(new TopicPartition(in, partition), OptionalLong.empty());
      control.watch(
          new TopicPartition(in, partition), () -> partition == 0 && firstIsCrowded.get());
      control.batches().took(1, 1);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
      List<ConsumerRecord<byte[], byte[]>> batch = RecordBatches.recordsOf(record.headers());
      OffsetJump jump = OffsetJump.in(record.headers());
      if (jump != null) {
        jumps.add(jump);
        return;
      }
      List<byte[]> values =
          batch == null
              ? List.of(record.value())
              : batch.stream().map(ConsumerRecord::value).toList();
      batchSizes.add(values.size());
      OutputBatch output = new OutputBatch();
      values.forEach(
          value ->
              output.add(
                  new OutputRecord(out, partition, null, value, List.of()),
                  System.currentTimeMillis()));
      context().forward(output.carrier());
    }
  }
}
