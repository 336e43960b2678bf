package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.job.Memory;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.Verdict;
import io.refinery.local.broker.LocalBroker;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.service.TestControlPlane;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.control.ControlSettings;
import io.refinery.service.dataset.Upload;
import io.refinery.service.job.JobSettings;
import io.refinery.service.reject.Selection;
import io.refinery.stream.format.TopicFormats;
import io.refinery.stream.kafka.KafkaFlowStreams;
import io.refinery.testing.TestTopics;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the tests of control and streams together start from: a broker and a server of their own.
 */
abstract class WholeServer {
  static TestTopics topics;
  static TestControlPlane control;
  static MeterRegistry meters;

  @TempDir private static Path folder;
  private static LocalBroker broker;
  private static LocalRegistry schemas;

  final String name = "f" + UUID.randomUUID().toString().substring(0, 8);
  final String in = name + ".in";
  final String out = name + ".out";

  @BeforeAll
  static void startAll() throws Exception {
    broker = LocalBroker.start(folder.resolve("broker"), 0);
    schemas = LocalRegistry.start(folder.resolve("registry"), 0);
    topics = new TestTopics(broker.bootstrap());
    startServer();
  }

  @AfterAll
  static void stopAll() {
    control.close();
    topics.close();
    schemas.close();
    broker.close();
  }

  static void startServer() {
    meters = new SimpleMeterRegistry();
    SchemaRegistry registry = new SchemaRegistry(schemas.url());
    control =
        new TestControlPlane(
            new KafkaAccess(topics.settings),
            registry,
            new ControlSettings(
                folder.resolve("data"),
                ReadOptions.Inference.LOCK_TYPED,
                ServerConnections.in(folder.resolve("workspace")),
                new JobSettings(1, new Memory(512))),
            datasets ->
                new KafkaFlowStreams(
                    new KafkaAccess(topics.settings),
                    folder.resolve("streams"),
                    datasets,
                    meters,
                    new TopicFormats(registry)),
            meters,
            Clock.systemUTC());
    control.start();
    TestTopics.eventually().until(control::isReady);
  }

  @AfterEach
  void deleteFlow() {
    control.flows().statuses().stream()
        .map(FlowStatus::name)
        .filter(flow -> flow.startsWith(name))
        .forEach(flow -> control.flows().delete(flow, true));
  }

  byte[] text(String steps) {
    return "{name: %s, source: {topic: %s}, steps: [%s], targets: [{topic: %s}]}"
        .formatted(name, in, steps, out)
        .getBytes(UTF_8);
  }

  Verdict publish(String steps) {
    return control.flows().publish(name, text(steps));
  }

  static Upload csv(String content) {
    return new Upload("codes.csv", "{}", new ByteArrayInputStream(content.getBytes(UTF_8)));
  }

  /** Sends each value with its place as the key, to the first partition. */
  void send(String... values) {
    topics.send(
        IntStream.range(0, values.length)
            .mapToObj(n -> TestTopics.record(in, 0, null, "k" + n, values[n]))
            .toList());
  }

  void awaitCounts(long written, long filtered, long rejected) {
    Counts counts = new Counts(written + filtered + rejected, written, filtered, rejected, 0);
    TestTopics.eventually()
        .untilAsserted(() -> assertThat(control.flows().status(name).counts()).isEqualTo(counts));
  }

  List<String> listed(boolean settled) {
    List<String> lines = new ArrayList<>();
    control.rejectService().list(name, Selection.ALL, settled, Long.MAX_VALUE).accept(lines::add);
    return lines;
  }
}
