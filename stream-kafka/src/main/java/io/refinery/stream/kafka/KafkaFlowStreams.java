package io.refinery.stream.kafka;

import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.engine.dataset.Datasets;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.client.IdleWatch;
import io.refinery.stream.kafka.ledger.FlowLedger;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.StreamAdmin;
import io.refinery.stream.kafka.topic.TopicReader;
import io.refinery.stream.ledger.RejectLines;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each flow as a Kafka Streams application of its own, exactly once. */
public final class KafkaFlowStreams implements FlowStreams {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaFlowStreams.class);
  private static final Duration BETWEEN_REMOVALS = Duration.ofSeconds(5);

  private final RuntimeContext context;
  private final MeterRegistry meters;
  private final Map<String, FlowSupervisor> flows = new ConcurrentHashMap<>();
  private final Set<FlowSupervisor> stopping = ConcurrentHashMap.newKeySet();
  private final ExecutorService removals = Executors.newCachedThreadPool();

  /** Needs no broker yet: flows wait for it. */
  public KafkaFlowStreams(
      KafkaAccess kafka,
      Path stateFolder,
      Datasets datasets,
      MeterRegistry meters,
      RecordFormats formats) {
    this.meters = meters;
    StateFolder folder = StateFolder.open(stateFolder);
    StreamAdmin cluster = new StreamAdmin(kafka);
    TopicReader reader = new TopicReader(kafka);
    context =
        new RuntimeContext(
            kafka,
            cluster,
            reader,
            new FlowSetups(kafka, cluster, reader),
            new IdleWatch(kafka),
            folder,
            datasets,
            formats,
            Clock.systemUTC());
  }

  @Override
  public synchronized void deploy(Deployment deployment) {
    if (removals.isShutdown()) {
      return;
    }
    FlowSupervisor flow = flows.get(deployment.name());
    if (flow != null && flow.topics().equals(deployment.topics())) {
      flow.deploy(deployment);
      return;
    } else if (flow != null) {
      // That flow may only have been renamed, so its state waits for its retirement.
      stop(flow);
    }
    stopAllOf(deployment.topics());
    FlowSupervisor next = new FlowSupervisor(context, deployment, meters);
    flows.put(deployment.name(), next);
    List<FlowSupervisor> earlier = stoppingOf(deployment.topics());
    removals.execute(() -> startAfter(earlier, next));
  }

  @Override
  public synchronized void retire(String name, String incarnation) {
    FlowTopics topics = new FlowTopics(name, incarnation);
    stopAllOf(topics);
    if (!removals.isShutdown()) {
      removals.execute(() -> remove(topics));
    }
  }

  @Override
  public void datasetChanged(String name) {
    flows.values().forEach(FlowSupervisor::wake);
  }

  @Override
  public @Nullable StreamReport report(String name) {
    FlowSupervisor flow = flows.get(name);
    return flow == null ? null : flow.report();
  }

  @Override
  public @Nullable String behind(String name, int version) {
    FlowSupervisor flow = flows.get(name);
    return flow == null ? null : flow.behind(version);
  }

  @Override
  public UnfinishedWork remains(String name) {
    FlowSupervisor flow = flows.get(name);
    return flow == null ? UnfinishedWork.NONE : flow.remains();
  }

  @Override
  public @Nullable FlowLedger ledger(String name) {
    FlowSupervisor flow = flows.get(name);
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
      removals.shutdownNow();
      flows.values().forEach(this::stop);
    }
    try {
      for (FlowSupervisor flow : stopping) {
        flow.awaitStop();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    context.idle().close();
    context.cluster().close();
    context.reader().close();
  }

  private void stop(FlowSupervisor flow) {
    flows.remove(flow.topics().flow());
    stopping.add(flow);
    flow.stop();
  }

  private void stopAllOf(FlowTopics topics) {
    flows.values().stream()
        .filter(flow -> flow.topics().application().equals(topics.application()))
        .toList()
        .forEach(this::stop);
  }

  private List<FlowSupervisor> stoppingOf(FlowTopics topics) {
    return stopping.stream()
        .filter(flow -> flow.topics().application().equals(topics.application()))
        .toList();
  }

  private void awaitStop(List<FlowSupervisor> stopped) throws InterruptedException {
    for (FlowSupervisor flow : stopped) {
      flow.awaitStop();
      stopping.remove(flow);
    }
  }

  /**
   * A renamed flow has its state folder and its place in the group only once it has let go of them.
   */
  private void startAfter(List<FlowSupervisor> earlier, FlowSupervisor flow) {
    try {
      awaitStop(earlier);
      flow.start();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void remove(FlowTopics topics) {
    try {
      awaitStop(stoppingOf(topics));
      context.folder().remove(topics);
      while (!removeFromCluster(topics)) {
        Thread.sleep(BETWEEN_REMOVALS.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The group can go only once every instance has left it, and the topics only after that. */
  private boolean removeFromCluster(FlowTopics topics) {
    try {
      context.leaveGroup(topics);
      context.cluster().deleteGroup(topics.application());
      context.layouts().remove(topics);
      return true;
    } catch (KafkaException e) {
      LOG.info(
          "The state of {} cannot be removed yet: {}",
          topics.flow(),
          StreamsApplication.describe(e));
      return false;
    }
  }
}
