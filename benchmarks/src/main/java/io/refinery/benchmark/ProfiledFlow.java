package io.refinery.benchmark;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.testing.Cluster;
import io.refinery.testing.Installation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The cleaning flow with its input and output profiled. A topic is profiled only once, so each
 * round reads a copy of the orders of its own.
 */
final class ProfiledFlow {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int PROBES = 20;
  private static final Duration PROBE_POLL = Duration.ofMillis(25);

  private final Installation refinery;
  private final Cluster cluster;
  private final Workload workload;
  private Duration behind = Duration.ZERO;

  ProfiledFlow(Installation refinery, Cluster cluster, Workload workload) {
    this.refinery = refinery;
    this.cluster = cluster;
    this.workload = workload;
  }

  Contender prepare(String source) throws Exception {
    cluster.create(source, 1, Map.of());
    Workload.produce(cluster, source, workload.orders());
    return new CleaningFlow(refinery, workload, source, this::awaitProfiles);
  }

  /** How long after the last round's flow had finished its profiles were whole. */
  Duration behind() {
    return behind;
  }

  private void awaitProfiles(String flow) {
    long start = System.nanoTime();
    awaitRows(flow, "input", "/hours", workload.orders(), Contender.POLL);
    awaitRows(flow, "output", "/hours", workload.out(), Contender.POLL);
    behind = Duration.ofNanos(System.nanoTime() - start);
  }

  /**
   * The milliseconds from sending each of some records until a flow's output profile has it, in
   * order.
   */
  List<Long> delays() throws Exception {
    cluster.create("probes", 1, Map.of());
    refinery.publish("{name: probe, source: {topic: probes}, targets: [{topic: probed}]}");
    List<Long> delays = new ArrayList<>();
    try (var producer = cluster.producer()) {
      for (int probe = 0; probe <= PROBES; probe++) {
        long start = System.nanoTime();
        producer.send(new ProducerRecord<>("probes", "{\"n\":" + probe + "}")).get();
        awaitRows("probe", "output", "", probe + 1L, PROBE_POLL);
        delays.add(Duration.ofNanos(System.nanoTime() - start).toMillis());
      }
    }
    // The first also waits for the flow to start.
    return delays.stream().skip(1).sorted().toList();
  }

  private void awaitRows(String flow, String side, String view, long rows, Duration poll) {
    String path = "/api/flows/" + flow + "/profile" + view + "?side=" + side;
    long found =
        await()
            .atMost(Contender.PATIENCE)
            .pollInterval(poll)
            .ignoreExceptions()
            .until(() -> rowsIn(JSON.readTree(refinery.get(path))), counted -> counted >= rows);
    if (found != rows) {
      throw new IllegalStateException(path + " has " + found + " rows, not " + rows);
    }
  }

  private static long rowsIn(JsonNode answer) {
    return answer.isArray()
        ? answer.findValues("rows").stream().mapToLong(JsonNode::asLong).sum()
        : answer.path("rows").asLong();
  }
}
