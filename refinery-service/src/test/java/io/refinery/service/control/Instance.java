package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.job.Memory;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.service.TestControlPlane;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.dataset.Upload;
import io.refinery.service.flow.Flows;
import io.refinery.service.job.JobSettings;
import io.refinery.stream.kafka.Deployment;
import io.refinery.stream.kafka.FlowStreams;
import io.refinery.stream.kafka.StreamReport;
import io.refinery.stream.kafka.ledger.FlowLedger;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A control plane on a real broker, whose streams only note what they are told. */
final class Instance implements AutoCloseable {
  final Map<String, Deployment> deployed = new ConcurrentHashMap<>();
  final List<String> retired = new CopyOnWriteArrayList<>();
  final TestControlPlane control;
  final LocalRegistry registry;
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private volatile Duration ahead = Duration.ZERO;
  private Datasets datasets;

  Instance(String bootstrap, Path data) {
    this(bootstrap, data, ServerConnections.in(data.resolve("workspace")));
  }

  Instance(String bootstrap, Path data, ServerConnections connections) {
    try {
      registry = LocalRegistry.start(data.resolve("registry"), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    control =
        new TestControlPlane(
            new KafkaAccess(Map.of("bootstrap.servers", bootstrap)),
            new SchemaRegistry(registry.url()),
            new ControlSettings(
                data,
                ReadOptions.Inference.LOCK_TYPED,
                connections,
                new JobSettings(2, new Memory(4096))),
            given -> {
              datasets = given;
              return new Noting();
            },
            meters,
            () -> Instant.now().plus(ahead));
    control.start();
    await().atMost(Duration.ofMinutes(1)).until(control::isReady);
  }

  static String flow(String name, String source, String target, String... steps) {
    return "name: %s\nsource: {%s}\nsteps: [%s]\ntargets: [{topic: %s}]\n"
        .formatted(name, source, String.join(", ", steps), target);
  }

  /** A flow between topics of its own. */
  static String plain(String name, String... steps) {
    return flow(name, "topic: " + name + ".in", name + ".out", steps);
  }

  Flows flows() {
    return control.flows();
  }

  Verdict publish(String text) {
    return flows()
        .publish(text.lines().findFirst().orElseThrow().substring(6), text.getBytes(UTF_8));
  }

  Verdict load(String name, String file, String options, String content) {
    return control.datasets().load(name, upload(file, options, content));
  }

  Verdict load(String name, String csv) {
    return load(name, "given.csv", "{}", csv);
  }

  Verdict add(String name, String csv) {
    return control.datasets().add(name, upload("more.csv", "{}", csv));
  }

  private static Upload upload(String file, String options, String content) {
    return new Upload(file, options, new ByteArrayInputStream(content.getBytes(UTF_8)));
  }

  /** The dataset as a flow would get it. */
  Dataset dataset(String name) {
    return datasets.find(name);
  }

  boolean isController() {
    return meters.get("refinery.control.active").gauge().value() == 1;
  }

  void setClockAhead(Duration by) {
    ahead = by;
  }

  @Override
  public void close() {
    control.close();
    registry.close();
  }

  private final class Noting implements FlowStreams {
    @Override
    public void deploy(Deployment deployment) {
      deployed.put(deployment.name(), deployment);
    }

    @Override
    public void retire(String name, String incarnation) {
      retired.add(incarnation);
      deployed.values().removeIf(deployment -> deployment.incarnation().equals(incarnation));
    }

    @Override
    public void datasetChanged(String name) {}

    @Override
    public StreamReport report(String name) {
      Deployment deployment = deployed.get(name);
      FlowState state =
          deployment != null && deployment.paused() ? FlowState.PAUSED : FlowState.RUNNING;
      return deployment == null ? null : new StreamReport(state, null, 0, Counts.NONE);
    }

    @Override
    public String behind(String name, int version) {
      return null;
    }

    @Override
    public FlowLedger ledger(String name) {
      return null;
    }

    @Override
    public void close() {}
  }
}
