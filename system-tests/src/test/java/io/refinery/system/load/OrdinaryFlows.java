package io.refinery.system.load;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Small flows, each on a topic of its own. They take turns: no state, a dataset, keyed state. */
final class OrdinaryFlows {
  static final String CONVERT = "{op: convert, column: n, to: integer}";
  static final int PARTITIONS = Integer.getInteger("partitions", 2);
  private static final int BATCH = 200;
  private static final List<String> KINDS =
      List.of(
          "{op: formula, column: twice, expression: n * 2}",
          "{op: validate, column: shop, dataset: shops}",
          "{op: running, by: shop, values: {total: sum(n)}}");

  private final Servers servers;
  private final boolean profiled;
  private final List<String> names;
  private int sent;

  /** Returns once they are published. */
  OrdinaryFlows(Servers servers, int count, boolean profiled) throws Exception {
    this.servers = servers;
    this.profiled = profiled;
    names = IntStream.range(0, count).mapToObj(n -> "flow-" + n).toList();
    servers.ask("PUT", "datasets/shops?file=shops.csv", "shop\ns0\ns1\ns2\ns3\ns4\ns5\ns6\n");
    try (Admin admin = servers.kafka().admin()) {
      var topics = names.stream().map(name -> new NewTopic(name, PARTITIONS, (short) 1)).toList();
      admin.createTopics(topics).all().get();
    }
    for (int n = 0; n < count; n++) {
      publish(names.get(n), CONVERT + ", " + KINDS.get(n % KINDS.size()));
    }
  }

  /** Adds a flow of another kind, with its topic. */
  void addOther(String name, String steps) throws Exception {
    servers.kafka().create(name, PARTITIONS, Map.of());
    publish(name, steps);
  }

  static String record(int number, Object value) {
    return "{\"n\":\""
        + value
        + "\",\"shop\":\"s"
        + number % 7
        + "\",\"note\":\""
        + "x".repeat(100)
        + "\"}";
  }

  /** Sends each a batch, and gives the seconds until all have written and profiled it. */
  double round() {
    long began = System.nanoTime();
    servers.kafka().send(names.stream().flatMap(this::batch));
    sent += BATCH;
    servers.await("the ordinary flows", this::inexact, List::isEmpty);
    for (String name : profiled ? names : List.<String>of()) {
      servers.await("the profile of " + name, () -> servers.profiledRows(name + ".out") == sent);
    }
    return (System.nanoTime() - began) / 1e9;
  }

  /** The flows that do not run, or whose counts are not those of what was sent. */
  private List<String> inexact() {
    List<String> inexact = new ArrayList<>(names);
    for (JsonNode flow : servers.get("flows")) {
      if (Counts.of(flow).equals(Counts.settled(sent, 0, 0))
          && flow.path("state").asText().equals("running")) {
        inexact.remove(flow.path("name").asText());
      }
    }
    return inexact;
  }

  private Stream<ProducerRecord<String, String>> batch(String topic) {
    return IntStream.range(sent, sent + BATCH)
        .mapToObj(n -> new ProducerRecord<>(topic, n % PARTITIONS, null, record(n, n)));
  }

  private void publish(String name, String steps) {
    String flow =
        "{name: %1$s, profile: %2$s, source: {topic: %1$s}, steps: [%3$s], targets: [{topic: %1$s.out}]}";
    servers.publish(name, flow.formatted(name, profiled, steps));
  }
}
