package io.refinery.peer;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;

/** The two peers on Kafka Streams, exactly once and on one thread. */
final class StreamsApplications {
  private StreamsApplications() {}

  /** The least that an application can do: copy bytes from topic to topic. */
  static KafkaStreams passThrough(Round round) {
    return start(
        round, new Topology().addSource("in", round.source()).addSink("out", round.name(), "in"));
  }

  static KafkaStreams handWritten(Round round) throws IOException {
    Set<String> products = round.products();
    return start(
        round,
        new Topology()
            .addSource("in", round.source())
            .addProcessor("clean", () -> new CleanOrders(products), "in")
            .addSink(CleanOrders.OUT, round.name(), "clean")
            .addSink(CleanOrders.REJECTS, round.rejects(), "clean"));
  }

  private static KafkaStreams start(Round round, Topology topology) {
    Map<String, Object> settings = new HashMap<>(round.settings());
    settings.put("application.id", round.name());
    settings.put("state.dir", "peer-state");
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("default.key.serde", Serdes.ByteArraySerde.class);
    settings.put("default.value.serde", Serdes.ByteArraySerde.class);
    KafkaStreams streams = new KafkaStreams(topology, new StreamsConfig(settings));
    streams.start();
    return streams;
  }
}
