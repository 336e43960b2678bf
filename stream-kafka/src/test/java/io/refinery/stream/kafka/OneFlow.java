package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Json;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.stream.format.JsonRecords;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.ledger.FlowLedger;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StateLineage;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.Subscription;
import io.refinery.testing.SharedBroker;
import io.refinery.testing.TestTopics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of streams start from: an instance, and a flow with names of its own. */
abstract class OneFlow {
  private static TestTopics shared;

  final String name = "f" + UUID.randomUUID().toString().substring(0, 8);
  final String in = name + ".in";
  final String out = name + ".out";
  final FlowTopics own = new FlowTopics(name, "first");
  final Map<String, Dataset> datasets = new ConcurrentHashMap<>();
  final MeterRegistry meters = new SimpleMeterRegistry();
  final List<FlowVersion> versions = new ArrayList<>();
  final TestTopics topics = topics();

  @TempDir Path folder;
  FlowStreams streams;
  final Cluster cluster = new Cluster(new KafkaAccess(topics.settings));

  TestTopics topics() {
    if (shared == null) {
      shared = new TestTopics(SharedBroker.bootstrap());
    }
    return shared;
  }

  RecordFormats formats() {
    return new JsonRecords();
  }

  @BeforeEach
  void startInstance() {
    KafkaAccess kafka = new KafkaAccess(topics.settings);

    streams = new KafkaFlowStreams(kafka, folder, datasets::get, meters, formats());
  }

  @AfterEach
  void closeClients() {
    stopInstance();
    cluster.close();
  }

  void stopInstance() {
    streams.close();
  }

  void restartInstance() {
    stopInstance();
    startInstance();
    deploy(false);
  }

  static FlowVersion version(int number, String name, String source, String steps, String targets) {
    Flow flow =
        Flow.parse(
            "{name: %s, source: {%s}, steps: [%s], targets: [%s]}"
                .formatted(name, source, steps, targets));
    return version(number, flow, Format.JSON);
  }

  static FlowVersion version(int number, Flow flow, Format format) {
    List<String> written =
        flow.targets().stream().flatMap(target -> target.topics().stream()).toList();
    List<StreamSource> sources = new ArrayList<>();
    flow.sources()
        .forEach(
            (name, source) ->
                sources.add(
                    new StreamSource(
                        sources.size(), name, source, Subscription.of(source, written), format)));
    return new FlowVersion(number, flow, sources);
  }

  void publish(String steps) {
    publish("topic: " + in, steps, "{topic: " + out + "}");
  }

  void publish(String source, String steps, String targets) {
    FlowVersion next = version(versions.size() + 1, name, source, steps, targets);
    FlowVersion live = versions.isEmpty() ? null : versions.get(versions.size() - 1);
    versions.add(
        new FlowVersion(
            next.number(),
            next.flow(),
            next.sources(),
            Map.of(),
            null,
            Map.of(),
            StateLineage.next(live, next.flow())));
    deploy(false);
  }

  void deploy(boolean paused) {
    streams.deploy(new Deployment(name, own.incarnation(), List.copyOf(versions), paused));
  }

  void load(String dataset, String column, String... values) {
    Shape shape = Shape.of(List.of(column));
    datasets.put(
        dataset,
        new Dataset(
            RowSchema.UNKNOWN,
            action ->
                Stream.of(values)
                    .forEach(
                        value ->
                            action.accept(Row.of(shape, List.of(value), new Origin.Numbered(1))))));
    streams.datasetChanged(dataset);
  }

  /** Waits until the flow runs, has read everything, and has ended it this way. */
  void awaitCounts(long written, long filtered, long rejected) {
    Counts counts = new Counts(written + filtered + rejected, written, filtered, rejected, 0);
    awaitReport(new StreamReport(FlowState.RUNNING, null, 0, counts));
  }

  void awaitReport(StreamReport expected) {
    TestTopics.eventually()
        .untilAsserted(
            () ->
                assertThat(streams.report(name))
                    .usingRecursiveComparison()
                    .ignoringFields("windows")
                    .isEqualTo(expected));
  }

  void awaitState(FlowState state, String reason) {
    TestTopics.eventually()
        .untilAsserted(
            () -> {
              StreamReport report = streams.report(name);
              assertThat(report.state()).as("%s", report).isEqualTo(state);
              assertThat(report.reason()).contains(reason);
            });
  }

  List<Map<?, ?>> openRejects(long limit) {
    List<Map<?, ?>> rejects = new ArrayList<>();
    try (FlowLedger ledger = streams.ledger(name)) {
      ledger.openRejects(
          reject ->
              rejects.add((Map<?, ?>) Json.parse(ledger.lines().line(reject)))
                  && rejects.size() < limit);
    }
    return rejects;
  }
}
