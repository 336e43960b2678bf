package io.refinery.stream.kafka;

import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.stream.context.ReprocessingRange;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.format.UnavailableException;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.Topic;
import io.refinery.stream.ledger.Positions;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.ReadyVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after one flow, on a thread of its own: every few seconds, and at once when told of a
 * change, it brings the application into line with the deployment, the datasets and the cluster.
 */
final class FlowSupervisor implements Supervision {
  private static final Logger LOG = LoggerFactory.getLogger(FlowSupervisor.class);
  private static final Duration WHILE_WAITING = Duration.ofMillis(500);
  private static final Duration WHILE_SETTLED = Duration.ofSeconds(3);
  private static final Duration TIDYING = Duration.ofSeconds(5);
  private static final String BROKER_AWAY = "the broker does not answer";

  private final RuntimeContext context;
  private final FlowTopics topics;
  private final PauseControl gate = new PauseControl();
  private final Semaphore changes = new Semaphore(0);
  private final VersionLoader versions;
  private final FlowDrain ending = new FlowDrain();
  private final DatasetBarrier barrier;
  private final FlowProgress progress;
  private final VersionFloor floor;
  private final StreamsApplication application;
  private final FlowMetrics metrics;
  private final Thread thread;
  private @Nullable TopicLayout layout;
  private @Nullable SourceTopics begun;
  private Map<TopicPartition, Long> purged = Map.of();
  private Instant nextTidying = Instant.MIN;
  private volatile Deployment deployment;
  private volatile @Nullable String waitingFor = "the flow is starting";
  private volatile boolean waitsInVain;
  private volatile @Nullable String lacks;
  private volatile boolean stopping;
  private volatile @Nullable ReprocessingRange history;

  FlowSupervisor(RuntimeContext context, Deployment first, MeterRegistry meters) {
    this.context = context;
    deployment = first;
    topics = first.topics();
    versions =
        new VersionLoader(context.cluster(), context.datasets(), new MaskingKey(context), topics);
    barrier = new DatasetBarrier(context, versions);
    progress = new FlowProgress(context, topics);
    floor = new VersionFloor(context, topics, changes::release);
    application = new StreamsApplication(context, topics, gate, floor, changes::release);
    metrics = new FlowMetrics(meters, first.name());
    gate.pause(first.paused());
    thread = new Thread(this::supervise, "flow-" + first.name());
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  FlowTopics topics() {
    return topics;
  }

  Deployment deployment() {
    return deployment;
  }

  void deploy(Deployment next) {
    boolean edited = next.newest().number() != deployment.newest().number();
    deployment = next;
    gate.pause(next.paused());
    if (!edited) {
      gate.retry();
    }
    wake();
  }

  void wake() {
    changes.release();
  }

  StreamReport report() {
    if (!BROKER_AWAY.equals(waitingFor)) {
      try {
        progress.refresh();
      } catch (KafkaException e) {
        // The last figures stand, and the supervisor finds out what is wrong.
        wake();
      }
    }
    return lastReport();
  }

  /** See {@link FlowStreams#behind}. */
  @Nullable String behind(int version) {
    // A first version replaces nothing, but "latest" has to mean no later than its publishing.
    if (version == 1
        && deployment.newest().sources().stream()
            .noneMatch(source -> source.definition().start() instanceof Start.Latest)) {
      return null;
    }
    List<String> instances = floor.behind(version);
    if (!instances.isEmpty()) {
      return instances.size() == 1
          ? "the instance " + instances.get(0) + " is behind"
          : "the instances " + String.join(", ", instances) + " are behind";
    }
    int oldest = VersionLoader.ofRowsAway(progress.refresh().positions()).min().orElse(version);
    return oldest < version && lastReport().state() == FlowState.RUNNING
        ? "rows of version " + oldest + " are still at a keyed step"
        : null;
  }

  UnfinishedWork remains() {
    Positions positions = progress.refresh().positions();
    String obstacle = positions.failure().orElse(lacks);
    return ending.remains(deployment, positions, obstacle == null ? barrier.fault() : obstacle);
  }

  /** Takes no more records from now on; {@link #awaitStop} waits for the rest. */
  void stop() {
    stopping = true;
    gate.pause(true);
    metrics.remove();
    wake();
  }

  void awaitStop() throws InterruptedException {
    thread.join();
  }

  @Override
  public ReadyVersion newest() {
    return versions.newest();
  }

  @Override
  public ReadyVersion version(int number) {
    ReadyVersion version = versions.ask(number);
    if (version == null) {
      throw new UnavailableException(
          "version " + number + " is being made ready", () -> versions.ask(number) != null);
    }
    return version;
  }

  @Override
  public boolean hasDatasets(Map<String, Integer> needed) {
    return versions.hasDatasets(needed);
  }

  @Override
  public boolean hasRowsFor(SourceTopic source, int partition, long offset) {
    return barrier.lets(source, partition, offset);
  }

  @Override
  public boolean isEnding() {
    return deployment.ending();
  }

  @Override
  public boolean isDrained() {
    return deployment.ending() && ending.isDrained();
  }

  @Override
  public @Nullable ReprocessingRange history() {
    return history;
  }

  @Override
  public long attempt() {
    return gate.attempt();
  }

  @Override
  public void blocked(long attempt, @Nullable UnavailableException outage) {
    gate.block(attempt, outage);
    if (outage != null) {
      wake();
    }
  }

  @Override
  public long caughtUpTo() {
    return progress.caughtUpTo();
  }

  @Override
  public void committing(long oldestTimestamp) {
    metrics.noteLatency(context.clock().millis() - oldestTimestamp);
  }

  private StreamReport lastReport() {
    FlowProgress.Snapshot now = progress.last();
    UnavailableException outage = gate.outage();
    String fault = application.fault();
    String reason = waitingFor;
    if (reason == null && fault != null) {
      reason = "restarting after a fault: " + fault;
    } else if (reason == null && outage != null) {
      reason = outage.getMessage();
    } else if (reason == null) {
      reason =
          deployment.ending()
              ? "it is being deleted, and writes its open windows first"
              : barrier.delay();
    }
    FlowState state = waitsInVain ? FlowState.FAILED : FlowState.WAITING;
    if (deployment.paused()) {
      state = FlowState.PAUSED;
      reason = null;
    } else if (reason == null) {
      reason = now.positions().failure().orElse(null);
      state = reason == null ? FlowState.RUNNING : FlowState.FAILED;
    }
    // One that keeps restarting must not seem to run between two faults.
    if (state != FlowState.RUNNING && fault == null) {
      progress.stalls().excuse();
    }
    if (state == FlowState.RUNNING) {
      reason = versions.loss();
    }
    String stall = state == FlowState.RUNNING ? progress.stalls().reason() : null;
    if (stall != null) {
      state = FlowState.WAITING;
      reason = stall + "; " + application.hindrance();
    }
    return new StreamReport(
        state, reason, now.lag(), now.counts(), now.positions().windows(), List.of());
  }

  private void supervise() {
    try {
      while (!stopping) {
        round(deployment);
        StreamReport report = lastReport();
        metrics.show(report, versions.running(), progress.last());
        Duration rest = report.state() == FlowState.WAITING ? WHILE_WAITING : WHILE_SETTLED;
        if (changes.tryAcquire(rest.toMillis(), TimeUnit.MILLISECONDS)) {
          changes.drainPermits();
          application.rouse();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      application.stop();
    }
  }

  private void round(Deployment wanted) {
    String reason = null;
    boolean inVain = false;
    try {
      try {
        reconcile(wanted);
        lacks = null;
      } catch (NotReadyException notReady) {
        gate.unready(true);
        reason = notReady.getMessage();
        lacks = reason;
        inVain = notReady.isForGood();
        if (inVain) {
          application.abandon();
          leave();
        }
      }
      observe();
    } catch (TimeoutException e) {
      reason = BROKER_AWAY;
    } catch (RuntimeException | OutOfMemoryError e) {
      // A dataset too large to index must not leave the flow without anyone to look after it.
      reason = StreamsApplication.describe(e);
      if (!reason.equals(waitingFor)) {
        LOG.warn("The flow {} is held up", topics.flow(), e);
      }
    }
    if (versions.running() != wanted.newest().number()) {
      gate.unready(true);
    }
    waitsInVain = inVain;
    waitingFor = reason;
    try {
      floor.raise(wanted.newest().number());
    } catch (KafkaException e) {
      LOG.debug("The flow {} cannot announce its version yet", topics.flow(), e);
    }
  }

  private void reconcile(Deployment wanted) {
    application.stopIfBroken();
    FlowVersion version = wanted.newest();
    SourceTopics sources = SourceTopics.find(context.cluster(), wanted);
    leaveUnlessFits(version, sources);
    if (!sources.equals(begun)) {
      context.starts().settle(topics, version, sources);
      begun = sources;
    }
    if (sources.lack() != null) {
      throw new NotReadyException(sources.lack());
    }
    context.layouts().requireSinkTopics(topics, version);
    if (layout == null) {
      layout = context.layouts().prepare(topics, wanted, sources, false);
      history = null;
    }
    layout = layout.with(sources);
    progress.follow(layout);
    StoredReprocessing asked = version.reprocessing();
    ReprocessingRange known = history;
    if (asked != null && (known == null || known.version() != asked.getVersion())) {
      history =
          context.starts().history(layout, wanted.version(asked.getVersion()).orElseThrow(), asked);
    }
    boolean changed = versions.prepareNewest(version, layout, application::stopUnlessSuits);
    if (!layout.hasState() && versions.newest().keepsState()) {
      layout = context.layouts().prepare(topics, wanted, sources, true);
    }
    if (changed) {
      // The topic of a new sink has only just been made.
      context.layouts().requireSinkTopics(topics, version);
    }
    versions.prepareWanted(wanted, layout);
    floor.answer(version.number());
    UnavailableException outage = gate.outage();
    if (changed || (outage != null && outage.isOver())) {
      gate.retry();
    }
    gate.unready(false);
    if (!wanted.paused() && !stopping && application.mayStart()) {
      if (application.fault() != null && !layout.hasState()) {
        // Another instance may have run a version with state.
        layout = context.layouts().prepare(topics, wanted, sources, false);
      }
      application.start(layout, this, progress.refresh().backlogs());
    }
  }

  /** Stops the application if the topics that it reads are no longer those that it should. */
  private void leaveUnlessFits(FlowVersion version, SourceTopics sources) {
    TopicLayout old = layout;
    if (old == null) {
      return;
    }
    context.layouts().requireOwnTopics(old.ownTopics());
    if (sources.lack() == null && old.sources().fits(sources)) {
      return;
    }
    Map<String, String> ids = context.cluster().ids(old.sources().readers().keySet());
    for (Topic topic : old.sources().all()) {
      if (!topic.id().equals(ids.get(topic.name()))) {
        LOG.warn("The source of the flow {}, {}, was deleted", topics.flow(), topic.name());
        application.abandon();
        if (!version.sourcesOf(topic.name()).isEmpty()) {
          context.starts().noteDeleted(topics, old, topic, progress.lastEnds(topic));
        }
      }
    }
    application.stop();
    leave();
  }

  private void leave() {
    layout = null;
    progress.follow(null);
  }

  private void observe() {
    Positions positions = progress.refresh().positions();
    ending.look(deployment, positions, context.clock().millis());
    application.scale(progress.last().backlogs());
    if (layout != null && Instant.now().isAfter(nextTidying)) {
      nextTidying = Instant.now().plus(TIDYING);
      versions.dropUnused(positions);
      Map<TopicPartition, Long> passed = layout.shuffleOffsets(positions);
      passed.values().removeIf(offset -> offset == 0);
      if (!passed.equals(purged)) {
        context.cluster().purge(passed);
        purged = passed;
      }
    }
  }
}
