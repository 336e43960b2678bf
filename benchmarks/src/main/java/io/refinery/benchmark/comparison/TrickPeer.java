package io.refinery.benchmark.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.service.cluster.Topic;
import io.refinery.stream.kafka.client.ConsumerControl;
import io.refinery.stream.kafka.client.FlowClients;
import io.refinery.stream.kafka.client.IdleWatch;
import io.refinery.stream.kafka.client.OutputBatch;
import io.refinery.stream.kafka.client.RecordBatches;
import io.refinery.stream.kafka.client.SourceCursors;
import io.refinery.stream.record.OutputRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * A pass-through with some of what the package {@code stream.kafka.client} does to Kafka Streams. A
 * {@link Peer} drives it. The first argument names the last {@link Trick} that it has, and the
 * others are settings.
 */
public final class TrickPeer {
  /** The setting that says how many applications a round has. */
  static final String APPLICATIONS = "applications";

  /** Each comes with all before it. */
  enum Trick {
    NONE,
    CONSUMER,
    INPUT_BATCHES,
    PRODUCER_THREAD,
    OUTPUT_BATCHES
  }

  private final Trick last;
  private final Map<String, Object> settings;
  private final IdleWatch idle;

  private TrickPeer(Trick last, Map<String, Object> settings) {
    this.last = last;
    this.settings = settings;
    idle =
        new IdleWatch(Map.of("bootstrap.servers", settings.getOrDefault("bootstrap.servers", "")));
  }

  public static void main(String[] arguments) throws IOException {
    Map<String, Object> settings = new HashMap<>();
    for (int index = 1; index < arguments.length; index++) {
      String[] setting = arguments[index].split("=", 2);
      settings.put(setting[0], setting[1]);
    }
    int count = Integer.parseInt(settings.getOrDefault(APPLICATIONS, "1").toString());
    TrickPeer peer = new TrickPeer(Trick.valueOf(arguments[0]), settings);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String name = input.readLine(); name != null; name = input.readLine()) {
      String source = input.readLine();
      input.readLine();
      List<KafkaStreams> running = new ArrayList<>();
      for (int n = 0; n < count; n++) {
        running.add(peer.start(n == 0 ? name : name + "-" + n, source, name));
      }
      input.readLine();
      running.parallelStream().forEach(KafkaStreams::close);
      System.out.println("stopped " + name);
    }
    System.exit(0);
  }

  private boolean has(Trick trick) {
    return last.compareTo(trick) >= 0;
  }

  private KafkaStreams start(String application, String source, String target) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("application.id", application);
    all.put("state.dir", "peer-state");
    all.put("processing.guarantee", "exactly_once_v2");
    all.put("default.key.serde", Serdes.ByteArraySerde.class);
    all.put("default.value.serde", Serdes.ByteArraySerde.class);
    all.put("default.timestamp.extractor", WallclockTimestampExtractor.class);
    Topology topology =
        new Topology()
            .addSource("in", source)
            .addProcessor("copy", () -> new Copy(source, target), "in");
    if (has(Trick.OUTPUT_BATCHES)) {
      OutputBatch.addSink(topology, "out", "copy");
    } else {
      topology.addSink("out", target, "copy");
    }
    KafkaStreams streams =
        has(Trick.CONSUMER)
            ? new KafkaStreams(topology, new StreamsConfig(all), clients(source))
            : new KafkaStreams(topology, new StreamsConfig(all));
    streams.start();
    return streams;
  }

  private KafkaClientSupplier clients(String source) {
    List<Topic> sources = List.of(new Topic(source, "", 1, Map.of()));
    FlowClients own =
        new FlowClients(
            () ->
                new ConsumerControl(
                    new SourceCursors(sources, partition -> 0, () -> true), () -> () -> true, idle),
            id -> {});
    return has(Trick.PRODUCER_THREAD) ? own : new WithPlainProducer(own);
  }

  private record WithPlainProducer(FlowClients own) implements KafkaClientSupplier {
    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
      return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Admin getAdmin(Map<String, Object> settings) {
      return own.getAdmin(settings);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
      return own.getConsumer(settings);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
      return own.getRestoreConsumer(settings);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> settings) {
      return own.getGlobalConsumer(settings);
    }
  }

  private final class Copy extends ContextualProcessor<byte[], byte[], byte[], Object> {
    private final TopicPartition source;
    private final String target;
    private @Nullable OutputBatch output;

    Copy(String source, String target) {
      this.source = new TopicPartition(source, 0);
      this.target = target;
    }

    @Override
    public void init(ProcessorContext<byte[], Object> context) {
      super.init(context);
      if (has(Trick.CONSUMER)) {
        ConsumerControl.ofThisThread().cursors().open(source, OptionalLong.empty());
      }
      if (has(Trick.INPUT_BATCHES)) {
        ConsumerControl.ofThisThread().batches().took(1, 1);
      }
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
      List<ConsumerRecord<byte[], byte[]>> batch = RecordBatches.recordsOf(record.headers());
      if (batch == null) {
        copy(record.key(), record.value(), record.timestamp());
      } else {
        batch.forEach(each -> copy(each.key(), each.value(), each.timestamp()));
      }
      forward();
    }

    private void copy(byte[] key, byte[] value, long timestamp) {
      if (!has(Trick.OUTPUT_BATCHES)) {
        context().forward(new Record<>(key, value, timestamp));
        return;
      } else if (output == null) {
        output = new OutputBatch();
      }
      if (!output.add(new OutputRecord(target, null, key, value, List.of()), timestamp)) {
        forward();
      }
    }

    private void forward() {
      if (output != null) {
        context().forward(output.carrier());
        output = null;
      }
    }
  }
}
