package io.refinery.stream.kafka;

import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.stream.StoredInstanceStatus;
import io.refinery.contracts.stored.stream.StoredProgress;
import io.refinery.stream.kafka.ledger.LedgerReader;
import io.refinery.stream.kafka.placement.PublishedStatus;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.ledger.Positions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A flow as every instance knows it, and answers for it. Only an instance that runs it has a {@link
 * FlowSupervisor} as well.
 */
final class DeployedFlow {
  /** How long a question waits for another instance, before it takes the last figures. */
  private static final Duration FOR_AN_ANSWER = Duration.ofSeconds(2);

  private record Decoded(@Nullable StoredProgress stored, FlowProgress.Snapshot snapshot) {}

  private final RuntimeContext context;
  private final FlowTopics topics;
  private final Supplier<@Nullable KafkaException> placementFault;
  private final FlowMetrics metrics;
  private final FlowDrain drain = new FlowDrain();
  private volatile Deployment deployment;
  private volatile GraphStatus graph;
  private volatile @Nullable FlowSupervisor supervisor;
  private volatile Decoded decoded = new Decoded(null, FlowProgress.Snapshot.NONE);

  DeployedFlow(
      RuntimeContext context,
      Deployment first,
      MeterRegistry meters,
      Supplier<@Nullable KafkaException> placementFault) {
    this.context = context;
    this.placementFault = placementFault;
    deployment = first;
    graph = new GraphStatus(first);
    topics = first.topics();
    metrics = new FlowMetrics(meters, first.name());
  }

  FlowTopics topics() {
    return topics;
  }

  Deployment deployment() {
    return deployment;
  }

  @Nullable FlowSupervisor supervisor() {
    return supervisor;
  }

  /** Makes the supervisor, for the caller to start. */
  FlowSupervisor takeOn() {
    FlowSupervisor own = new FlowSupervisor(context, deployment, drain, metrics, this::showMetrics);
    supervisor = own;
    return own;
  }

  /** Gives the supervisor up, for the caller to stop. */
  @Nullable FlowSupervisor letGo() {
    FlowSupervisor own = supervisor;
    supervisor = null;
    return own;
  }

  void deploy(Deployment next) {
    deployment = next;
    graph = new GraphStatus(next);
    FlowSupervisor own = supervisor;
    if (own != null) {
      own.deploy(next);
    }
  }

  void removeMetrics() {
    metrics.remove();
  }

  void showMetrics() {
    FlowSupervisor own = supervisor;
    int version =
        instances().values().stream()
            .mapToInt(StoredInstanceStatus::getVersion)
            .findFirst()
            .orElse(0);
    metrics.show(lastReport(), version, own == null ? 0 : own.status().getThreads(), progress());
  }

  /** With the figures of this moment, unless neither the reporter nor this instance can look. */
  StreamReport report() {
    if (!context.watch().isBrokerAway() && context.statuses().awaitLoaded(FOR_AN_ANSWER)) {
      FlowSupervisor own = supervisor;
      if (!askReporter() && own != null) {
        own.refresh();
        return reportOf(own.progress());
      }
    }
    return lastReport();
  }

  /** Whether another instance is the reporter, and has answered. */
  private boolean askReporter() {
    PublishedStatus published = published();
    String reporter = published.reporter();
    try {
      return reporter != null
          && !reporter.equals(instance())
          && published.statuses().containsKey(reporter)
          && context.statuses().ask(topics.application(), FOR_AN_ANSWER);
    } catch (KafkaException unanswered) {
      // The watch finds out what is wrong.
      return false;
    }
  }

  StreamReport lastReport() {
    return reportOf(progress());
  }

  private StreamReport reportOf(FlowProgress.Snapshot progress) {
    Map<String, StoredInstanceStatus> instances = instances();
    FlowSupervisor own = supervisor;
    StoredProgress published = published().progress();
    String stall = published == null ? null : published.getStall();
    StreamReport report =
        FlowStates.report(
            deployment,
            absence(instances),
            instances.values(),
            progress,
            own != null && own.isReporter() ? own.stall() : stall);
    return graph.addTo(report, progress);
  }

  /** See {@link FlowStreams#behind}. */
  @Nullable String behind(int version) {
    // A first version replaces nothing, but "latest" has to mean no later than its publishing.
    if (version == 1
        && deployment.newest().sources().stream()
            .noneMatch(source -> source.definition().start() instanceof Start.Latest)) {
      return null;
    }
    Map<String, StoredInstanceStatus> instances = instances();
    if (instances.isEmpty()) {
      return "no instance has taken the flow on yet";
    } else if (supervisor == null && version > 1 && deployment.newest().number() >= version) {
      // The flow may come here, or go to an instance that has not heard of the version.
      context.setups().raiseFloor(topics, context.folder().memberId(), version);
    }
    List<String> behind = VersionFloor.behind(context, topics, version, instances);
    if (!behind.isEmpty()) {
      return behind.size() == 1
          ? "the instance " + behind.get(0) + " is behind"
          : "the instances " + String.join(", ", behind) + " are behind";
    }
    int oldest = VersionLoader.ofRowsAway(committed()).min().orElse(version);
    return oldest < version && report().state() == FlowState.RUNNING
        ? "rows of version " + oldest + " are still at a keyed step"
        : null;
  }

  UnfinishedWork remains() {
    Positions positions = committed();
    drain.look(deployment, positions, context.clock().millis());
    String obstacle =
        positions
            .failure()
            .or(() -> FlowStates.first(instances().values(), StoredInstanceStatus::getObstacle))
            .orElse(null);
    return drain.remains(deployment, positions, obstacle);
  }

  /** Read from the ledger itself, as a decision must not rest on a reporter that is away. */
  private Positions committed() {
    Positions positions =
        new LedgerReader(context.reader()).read(context.cluster(), topics.ledger());
    return positions == null ? Positions.NONE : positions;
  }

  private @Nullable String absence(Map<String, StoredInstanceStatus> instances) {
    if (context.watch().isBrokerAway()) {
      return FlowStates.BROKER_AWAY;
    } else if (!instances.isEmpty()) {
      return null;
    }
    KafkaException fault = context.statuses().fault();
    fault = fault == null ? placementFault.get() : fault;
    if (fault != null) {
      return fault instanceof TimeoutException
          ? FlowStates.BROKER_AWAY
          : StreamsApplication.describe(fault);
    }
    PublishedStatus published = published();
    return published.placement() != null && published.instances().isEmpty()
        ? "no instance has the heap for another flow; add instances, or give them more"
        : FlowStates.STARTING;
  }

  /** What its instances say, this one first. What an earlier process said here is void. */
  private Map<String, StoredInstanceStatus> instances() {
    Map<String, StoredInstanceStatus> all = new LinkedHashMap<>();
    FlowSupervisor own = supervisor;
    if (own != null) {
      all.put(instance(), own.status());
    }
    published()
        .running()
        .forEach(
            (instance, status) -> {
              if (!instance.equals(instance())) {
                all.put(instance, status);
              }
            });
    return all;
  }

  @SuppressWarnings("ReferenceEquality") // Each record makes a new one.
  private FlowProgress.Snapshot progress() {
    FlowSupervisor own = supervisor;
    if (own != null && own.isReporter()) {
      return own.progress();
    }
    StoredProgress stored = published().progress();
    Decoded last = decoded;
    if (stored != null && stored != last.stored) {
      last = new Decoded(stored, FlowProgress.Snapshot.of(stored));
      decoded = last;
    }
    return last.snapshot;
  }

  private PublishedStatus published() {
    return context.statuses().of(topics.application());
  }

  private String instance() {
    return context.folder().instanceId();
  }
}
