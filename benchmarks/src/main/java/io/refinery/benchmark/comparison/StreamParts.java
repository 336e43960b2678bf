package io.refinery.benchmark.comparison;

import io.refinery.benchmark.comparison.Entry.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** The parts that work off a backlog on a topic. */
final class StreamParts implements AutoCloseable {
  private static final String WINDOW =
      "  - {op: aggregate, by: country, window: {time: at, size: %ds}, values: {orders: count(), total: sum(total)}}\n"
          .formatted(Workload.WINDOW_SECONDS);
  private static final int DIGESTS = 20;
  private static final String COSTLY =
      "  - {op: formula, column: digest, expression: '%scustomer%s'}\n"
          .formatted("sha256(".repeat(DIGESTS), ")".repeat(DIGESTS));
  private static final int MORE_FIELDS = 190;

  /** The compilers are still busy in these rounds, although their rates may agree. */
  private static final int FULL_WARM_UPS = 2;

  private final Service service;
  private final Broker broker;
  private final Path folder;
  private final StreamTimer timer;
  private final Map<Entry, Peer> peers = new EnumMap<>(Entry.class);
  private final Set<String> convertedTopics = new HashSet<>();
  private int copies;

  StreamParts(Service service, Broker broker, Path folder) {
    this.service = service;
    this.broker = broker;
    this.folder = folder;
    timer = new StreamTimer(broker);
  }

  void warmUp(Part part, Rounds rounds, Sizes sizes) throws Exception {
    List<Entry> entries =
        part == Part.SCALE && !rounds.in(part).isEmpty() ? List.of(Entry.BASE) : rounds.in(part);
    rounds.warmUp(
        entries, entry -> time(entry, entry == Entry.WIDE ? sizes.of(entry) : sizes.quarter()));
    for (int round = 0; part == Part.STREAM && round < FULL_WARM_UPS; round++) {
      rounds.warmUp(entries, entry -> time(entry, sizes.of(entry)));
    }
  }

  Sample time(Entry entry, Workload workload) throws Exception {
    return switch (entry) {
      case PASS_THROUGH, NO_TRICKS, CONSUMER, INPUT_BATCHES, PRODUCER_THREAD, OUTPUT_BATCHES ->
          timer.time(peer(entry), broker.topicOf(workload), workload, Output.copied(workload));
      case JACKSON, FLINK ->
          timer.time(peer(entry), broker.topicOf(workload), workload, Output.json(workload));
      case ONE_PARTITION -> costly(workload, 1);
      case FOUR_PARTITIONS -> costly(workload, 4);
      case PROFILED -> profiled(workload);
      case AVRO, PROTOBUF ->
          timer.time(
              new CleaningFlow(service, entry.word, "", false),
              converted(workload, entry.word),
              workload,
              entry == Entry.AVRO
                  ? Output.avro(workload, service::schema)
                  : Output.protobuf(workload, service::schema));
      case WIDE ->
          timer.time(
              CleaningFlow.plain(service), widened(workload), workload, Output.json(workload));
      case WINDOWED ->
          timer.time(
              new CleaningFlow(service, "json", WINDOW, false),
              broker.topicOf(workload),
              workload,
              Output.windows(workload));
      default ->
          timer.time(
              CleaningFlow.plain(service),
              broker.topicOf(workload),
              workload,
              Output.json(workload));
    };
  }

  @Override
  public void close() {
    endPeers();
  }

  void endPeers() {
    peers.values().forEach(Peer::close);
    peers.clear();
  }

  private Peer peer(Entry entry) throws IOException {
    Peer peer = peers.get(entry);
    if (peer == null) {
      peer =
          entry.part == Part.CLIENTS
              ? Peer.withTricks(
                  entry == Entry.NO_TRICKS
                      ? TrickPeer.Trick.NONE
                      : TrickPeer.Trick.valueOf(entry.name()),
                  1,
                  broker,
                  folder)
              : Peer.launch(entry.word, broker, folder);
      peers.put(entry, peer);
    }
    return peer;
  }

  private Sample costly(Workload workload, int partitions) throws Exception {
    String topic =
        broker.load(partitions + "-of-" + workload.name(), partitions, workload, order -> order);
    return timer.time(
        new CleaningFlow(service, "json", COSTLY, false), topic, workload, Output.json(workload));
  }

  /** A topic is profiled only once, so each round reads a copy of its own. */
  private Sample profiled(Workload workload) throws Exception {
    String copy = broker.load("copy-" + ++copies, workload, order -> order);
    Sample sample =
        timer.time(
            new CleaningFlow(service, "json", "", true), copy, workload, Output.json(workload));
    broker.delete(copy);
    return sample;
  }

  private String converted(Workload workload, String format) throws Exception {
    String topic = format + "-" + workload.name();
    if (convertedTopics.add(topic)) {
      service.publish(
          topic,
          "source: {topic: %s, format: json}\ntargets: [{topic: %s, format: %s}]\nprofile: false"
              .formatted(broker.topicOf(workload), topic, format));
      service.awaitCounts(topic, workload.orders());
      service.delete(topic);
    }
    return topic;
  }

  private String widened(Workload workload) throws Exception {
    Random random = new Random(1);
    List<String> tails = Stream.generate(() -> moreFields(random)).limit(1_000).toList();
    return broker.load(
        "wide-" + workload.name(),
        workload,
        order -> order.substring(0, order.length() - 1) + tails.get(random.nextInt(tails.size())));
  }

  private static String moreFields(Random random) {
    StringBuilder fields = new StringBuilder();
    for (int field = 0; field < MORE_FIELDS; field++) {
      int value = random.nextInt(1_000_000);
      fields
          .append(",\"field_")
          .append(field)
          .append("\":")
          .append(field % 2 == 0 ? String.valueOf(value) : "\"text " + value + '"');
    }
    return fields.append('}').toString();
  }
}
