package io.refinery.stream.kafka;

import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.contracts.stored.stream.StoredStart;
import io.refinery.engine.dataset.Datasets;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.cluster.TopicReader;
import io.refinery.service.cluster.Worker;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.client.IdleWatch;
import io.refinery.stream.kafka.ledger.FlowLedger;
import io.refinery.stream.kafka.placement.PlacementLeader;
import io.refinery.stream.kafka.placement.PublishedStatus;
import io.refinery.stream.kafka.placement.StatusLog;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.TopicWatch;
import io.refinery.stream.ledger.RejectLines;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs each flow as a Kafka Streams application of its own, on the instances that it is given. */
public final class KafkaFlowStreams implements FlowStreams {
  private final RuntimeContext context;
  private final MeterRegistry meters;
  private final PlacementLeader leader;
  private final LocalFlows local;
  private final Worker watcher;
  private final Map<String, DeployedFlow> flows = new ConcurrentHashMap<>();
  private final Map<String, DeployedFlow> byApplication = new ConcurrentHashMap<>();
  private final Map<String, PublishedStatus> heard = new HashMap<>();
  private boolean follows;
  private boolean joined;
  private boolean closed;

  /** That of an installation without standbys. */
  public KafkaFlowStreams(
      KafkaAccess kafka,
      Path stateFolder,
      Datasets datasets,
      MeterRegistry meters,
      RecordFormats formats) {
    this(kafka, stateFolder, datasets, meters, formats, 0);
  }

  /**
   * Needs no broker yet: flows wait for it.
   *
   * @param standbys how many other instances keep a copy of each task's state
   */
  public KafkaFlowStreams(
      KafkaAccess kafka,
      Path stateFolder,
      Datasets datasets,
      MeterRegistry meters,
      RecordFormats formats,
      int standbys) {
    if (standbys < 0) {
      throw new IllegalArgumentException("refinery.streams.standbys must be 0 or more");
    }
    this.meters = meters;
    StateFolder folder = StateFolder.open(stateFolder);
    Cluster cluster = new Cluster(kafka);
    TopicReader reader = new TopicReader(cluster);
    StatusLog statuses = new StatusLog(kafka, cluster, this::follow);
    context =
        new RuntimeContext(
            kafka,
            cluster,
            reader,
            new FlowSetups(kafka, cluster, reader),
            new IdleWatch(kafka.clientSettings()),
            statuses,
            new TopicWatch(cluster, StatusLog.TOPIC.topic()),
            standbys,
            folder,
            datasets,
            formats,
            Clock.systemUTC());
    leader =
        new PlacementLeader(
            kafka, cluster, statuses, folder.instanceId(), standbys, this::applications);
    local = new LocalFlows(context);
    watcher = new Worker("topic-watch", running -> watch());
  }

  @Override
  public synchronized void deploy(Deployment deployment) {
    if (closed) {
      return;
    }
    DeployedFlow flow = flows.get(deployment.name());
    if (flow != null && flow.topics().equals(deployment.topics())) {
      flow.deploy(deployment);
      flow.showMetrics();
      return;
    }
    // A namesake may only have been renamed, so its state waits for its retirement.
    forget(flow);
    String application = deployment.topics().application();
    forget(byApplication.get(application));
    DeployedFlow next = new DeployedFlow(context, deployment, meters, leader::fault);
    flows.put(deployment.name(), next);
    byApplication.put(application, next);
    startFollowing();
    if (!joined) {
      // An instance that knows no flows yet must be given none.
      joined = true;
      leader.start();
      watcher.start();
    }
    follow(application);
    leader.reconsider();
  }

  @Override
  public synchronized void retire(String name, String incarnation) {
    if (!closed) {
      FlowTopics topics = new FlowTopics(name, incarnation);
      forget(byApplication.get(topics.application()));
      startFollowing();
      local.remove(topics);
    }
  }

  @Override
  public void datasetChanged(String name) {
    local.running().forEach(FlowSupervisor::wake);
  }

  @Override
  public @Nullable StreamReport report(String name) {
    DeployedFlow flow = flows.get(name);
    return flow == null ? null : flow.report();
  }

  @Override
  public @Nullable StreamReport lastReport(String name) {
    DeployedFlow flow = flows.get(name);
    return flow == null ? null : flow.lastReport();
  }

  @Override
  public void refreshReports() {
    local.refresh();
  }

  @Override
  public @Nullable String behind(String name, int version) {
    DeployedFlow flow = flows.get(name);
    return flow == null ? null : flow.behind(version);
  }

  @Override
  public UnfinishedWork remains(String name) {
    DeployedFlow flow = flows.get(name);
    return flow == null ? UnfinishedWork.NONE : flow.remains();
  }

  @Override
  public @Nullable StoredStart startOf(FlowTopics flow, String topic) {
    return context.setups().read(flow).getStarts().get(topic);
  }

  @Override
  public @Nullable FlowLedger ledger(String name) {
    DeployedFlow flow = flows.get(name);
    if (flow == null) {
      return null;
    }
    return new FlowLedger(
        context.kafka(),
        context.cluster(),
        flow.topics(),
        new RejectLines(number -> flow.deployment().version(number), context.formats()));
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    // First, so that other instances get ready while the flows commit here.
    leader.close();
    synchronized (this) {
      flows.values().forEach(this::forget);
    }
    local.close();
    context.statuses().close();
    context.idle().close();
    watcher.close(context.cluster()::close);
    context.reader().close();
  }

  private void startFollowing() {
    if (!follows) {
      follows = true;
      context.statuses().start();
    }
  }

  /** Waits for a rename, which would otherwise seem to take a flow away for a moment. */
  private synchronized Set<String> applications() {
    return Set.copyOf(byApplication.keySet());
  }

  /** Acts on what was published of a flow. */
  private synchronized void follow(String application) {
    DeployedFlow flow = byApplication.get(application);
    if (closed) {
      return;
    } else if (flow == null) {
      leader.reconsider();
      return;
    }
    PublishedStatus now = context.statuses().of(application);
    PublishedStatus before =
        Objects.requireNonNullElse(heard.put(application, now), PublishedStatus.NONE);
    boolean moved =
        !now.instances().equals(before.instances()) || !now.statuses().equals(before.statuses());
    FlowSupervisor own = flow.supervisor();
    if (!now.instances().contains(context.folder().instanceId())) {
      local.stop(flow.letGo());
      local.noteElsewhere(flow.topics());
    } else if (own == null) {
      local.start(flow.takeOn());
    } else if (moved) {
      own.instancesChanged();
    } else {
      own.progressPublished();
    }
    if (own != null && now.askedAt() > before.askedAt() && own.isReporter()) {
      local.answer(own);
    }
    if (moved || now.placement() == null) {
      leader.reconsider();
    }
    flow.showMetrics();
  }

  private void forget(@Nullable DeployedFlow flow) {
    if (flow != null) {
      flows.remove(flow.topics().flow());
      byApplication.remove(flow.topics().application());
      heard.remove(flow.topics().application());
      local.stop(flow.letGo());
      flow.removeMetrics();
    }
  }

  private void watch() {
    boolean wasAway = context.watch().isBrokerAway();
    context.watch().look();
    if (wasAway != context.watch().isBrokerAway()) {
      flows.values().forEach(DeployedFlow::showMetrics);
    }
    local.removeStaleFolders();
  }
}
