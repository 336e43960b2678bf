package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.stream.format.JsonRecords;
import io.refinery.stream.kafka.placement.StatusLog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The instance of {@link OneFlow} is told of no flow, and so takes no part. */
class PlacementIT extends OneFlow {
  private final List<Node> nodes = new ArrayList<>();
  private final List<Deployment> flows = new ArrayList<>();

  /** An instance with a dataset of its own, which counts how often it is read. */
  private final class Node {
    final Path own = folder.resolve("node" + System.nanoTime());
    final MeterRegistry registry = new SimpleMeterRegistry();
    final AtomicInteger readings = new AtomicInteger();
    final Dataset products =
        new Dataset(
            RowSchema.UNKNOWN,
            action -> {
              readings.incrementAndGet();
              action.accept(Row.of(Shape.of(List.of("p")), List.of("tea"), new Origin.Numbered(1)));
            });
    final FlowStreams streams =
        new KafkaFlowStreams(
            new KafkaAccess(topics.settings), own, any -> products, registry, new JsonRecords(), 1);

    boolean runs(Deployment flow) {
      return registry.find("refinery.flow.threads").tag("flow", flow.name()).gauges().stream()
          .anyMatch(threads -> threads.value() > 0);
    }
  }

  @AfterEach
  void stopNodes() {
    nodes.forEach(node -> node.streams.close());
  }

  @Test
  void spreadsFlowsOverInstancesAsTheyComeAndGoAndEachAnswersForAll() {
    topics.create(in, 1);
    topics.send(in, 0, null, "{'p':'tea'}");
    Deployment looksUp = flow("a", "{op: validate, column: p, dataset: products}");
    Deployment plain = flow("b", "");
    Node first = join();
    awaitEverywhere(1, 0);

    join();
    join();
    eventually().until(() -> flows.stream().filter(first::runs).count() == 1);
    topics.send(in, 0, null, "{'p':'tea'}");
    awaitEverywhere(2, 0);
    assertThat(running(looksUp)).hasSize(1).doesNotContainAnyElementsOf(running(plain));
    assertThat(nodes)
        .filteredOn(node -> node != first && !node.runs(looksUp))
        .allMatch(node -> node.readings.get() == 0);

    // A question finds a record that was sent just before it, whichever instance is asked.
    nodes.forEach(node -> node.streams.deploy(paused(plain, true)));
    topics.send(in, 0, null, "{'p':'tea'}");
    assertThat(nodes).allMatch(node -> node.streams.report(plain.name()).lag() == 1);
    nodes.forEach(node -> node.streams.deploy(paused(plain, false)));

    leave(running(looksUp).get(0));
    topics.deleteTopic(StatusLog.TOPIC.topic());
    topics.send(in, 0, null, "{'p':'tea'}");
    awaitEverywhere(4, 0);
    eventually().until(() -> topics.find(StatusLog.TOPIC.topic()) != null);
    awaitEverywhere(4, 0);
    for (Deployment flow : flows) {
      assertThat(topics.read(flow.name() + ".out", 4)).hasSize(4);
    }
  }

  @Test
  void aStandbyHasTheStateBeforeItTakesOver() {
    topics.create(in, 1);
    topics.send(in, 0, null, "{'id':1}");
    Deployment keyed = flow("a", "{op: deduplicate, column: id, within: 1h}");
    Node active = join();
    awaitEverywhere(1, 0);
    join();
    join();

    String store = keyed.topics().application() + "/0_0/rocksdb/state";
    eventually()
        .until(
            () ->
                nodes.stream().filter(node -> Files.exists(node.own.resolve(store))).count() == 2);
    assertThat(running(keyed)).hasSize(2);

    leave(active);
    topics.send(in, 0, null, "{'id':1}");
    awaitEverywhere(1, 1);
    eventually().until(() -> running(keyed).size() == 2);
  }

  private Deployment flow(String suffix, String steps) {
    String own = name + suffix;
    Deployment flow =
        new Deployment(
            own,
            "first",
            List.of(version(1, own, "topic: " + in, steps, "{topic: " + own + ".out}")),
            false);
    flows.add(flow);
    return flow;
  }

  private static Deployment paused(Deployment flow, boolean paused) {
    return new Deployment(flow.topics(), flow.versions(), paused);
  }

  private Node join() {
    Node node = new Node();
    nodes.add(node);
    flows.forEach(node.streams::deploy);
    return node;
  }

  private void leave(Node node) {
    nodes.remove(node);
    node.streams.close();
  }

  private List<Node> running(Deployment flow) {
    return nodes.stream().filter(node -> node.runs(flow)).toList();
  }

  /** Nobody asks for these figures: they are published. */
  private void awaitEverywhere(long written, long filtered) {
    Counts counts = new Counts(written + filtered, written, filtered, 0, 0);
    eventually()
        .untilAsserted(
            () -> {
              for (Node node : nodes) {
                for (Deployment flow : flows) {
                  assertThat(node.streams.lastReport(flow.name()))
                      .extracting(StreamReport::state, StreamReport::counts)
                      .containsExactly(FlowState.RUNNING, counts);
                }
              }
            });
  }
}
