package io.refinery.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.service.stream.StreamTuning;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;

/**
 * The least that an exactly-once Kafka Streams application can do: copy bytes from topic to topic.
 * A line of input names a round to start, and the next line stops it.
 */
public final class PassThroughProcess {
  private PassThroughProcess() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String round = input.readLine(); round != null; round = input.readLine()) {
      StreamsBuilder topology = new StreamsBuilder();
      topology.stream(Workload.TOPIC).to(round);
      try (KafkaStreams streams =
          new KafkaStreams(topology.build(), settings(arguments[0], round))) {
        streams.start();
        input.readLine();
      }
      System.out.println("stopped " + round);
    }
  }

  private static StreamsConfig settings(String bootstrap, String round) {
    Map<String, Object> settings =
        new HashMap<>(StreamTuning.withBatchesOf(StreamTuning.BATCH_BYTES));
    settings.put("application.id", round);
    settings.put("bootstrap.servers", bootstrap);
    settings.put("state.dir", "pass-through");
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("default.key.serde", Serdes.ByteArraySerde.class);
    settings.put("default.value.serde", Serdes.ByteArraySerde.class);
    return new StreamsConfig(settings);
  }
}
