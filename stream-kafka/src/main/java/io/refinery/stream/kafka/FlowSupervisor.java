package io.refinery.stream.kafka;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.stream.StoredInstanceStatus;
import io.refinery.service.cluster.Topic;
import io.refinery.stream.context.ReprocessingRange;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.TopicWatch;
import io.refinery.stream.ledger.Positions;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.ReadyVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs this instance's share of one flow, on a thread of its own. When it is told of a change, it
 * brings the application into line with the deployment, the datasets and the cluster, and publishes
 * what came of it. While the flow is idle, it leaves the looking to the {@link TopicWatch}.
 */
final class FlowSupervisor implements Supervision, TopicWatch.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(FlowSupervisor.class);
  private static final Duration WHILE_WAITING = Duration.ofMillis(500);
  private static final Duration WHILE_BUSY = Duration.ofSeconds(1);
  private static final Duration WHILE_STOPPED = Duration.ofSeconds(3);
  private static final Duration WHILE_IDLE = Duration.ofSeconds(30);
  private static final Duration TIDYING = Duration.ofSeconds(5);
  private static final long LARGE_STATE_BYTES = 256L * 1024 * 1024;

  private final RuntimeContext context;
  private final FlowTopics topics;
  private final PauseControl gate = new PauseControl();
  private final Semaphore changes = new Semaphore(0);
  private final AtomicBoolean outOfLine = new AtomicBoolean(true);
  private final AtomicBoolean hasNewsForTasks = new AtomicBoolean(true);
  private final VersionLoader versions;
  private final FlowDrain ending;
  private final DatasetBarrier barrier;
  private final FlowProgress progress;
  private final ProgressPublisher publisher;
  private final VersionFloor floor;
  private final StreamsApplication application;
  private final FlowMetrics metrics;
  private final Runnable afterRound;
  private final Thread thread;
  private volatile @Nullable TopicLayout layout;
  private @Nullable SourceTopics begun;
  private Map<TopicPartition, Long> purged = Map.of();
  private Positions tidied = Positions.NONE;
  private Instant nextTidying = Instant.MIN;
  private Instant nextReconciling = Instant.MIN;
  private volatile Deployment deployment;
  private volatile @Nullable String waitingFor = FlowStates.STARTING;
  private volatile boolean waitsInVain;
  private volatile @Nullable String lacks;

  private volatile boolean hasLargeState;

  private volatile boolean stopping;
  private volatile @Nullable ReprocessingRange history;

  FlowSupervisor(
      RuntimeContext context,
      Deployment first,
      FlowDrain ending,
      FlowMetrics metrics,
      Runnable afterRound) {
    this.context = context;
    this.ending = ending;
    this.metrics = metrics;
    this.afterRound = afterRound;
    deployment = first;
    topics = first.topics();
    versions =
        new VersionLoader(context.cluster(), context.datasets(), new MaskingKey(context), topics);
    barrier = new DatasetBarrier(context, versions);
    progress = new FlowProgress(context, topics);
    publisher = new ProgressPublisher(context, topics, progress);
    floor = new VersionFloor(context, topics, this::wake);
    application = new StreamsApplication(context, topics, gate, floor, this::wake);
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

  Set<String> datasets() {
    return versions.datasets();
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

  /** Something has changed that the application may have to follow. */
  void wake() {
    hasNewsForTasks.set(true);
    lookAgain();
  }

  /**
   * Leaves idle threads asleep. A slow broker sends every flow here at once, and their fetches
   * would keep it slow.
   */
  private void lookAgain() {
    outOfLine.set(true);
    changes.release();
  }

  @Override
  public void topicsChanged() {
    lookAgain();
  }

  @Override
  public void offsetsMoved() {
    publisher.noteMoved();
    changes.release();
  }

  /** One of the flow's instances has news, and a rebalance may follow. */
  void instancesChanged() {
    application.rouse();
    changes.release();
  }

  void progressPublished() {
    if (!isReporter()) {
      changes.release();
    }
  }

  boolean isReporter() {
    return publisher.isReporter();
  }

  /** Whether the flow's topics have moved on since its figures were read. */
  boolean hasMoved() {
    return publisher.hasMoved();
  }

  /** Reads the figures of this moment, on the caller's thread. */
  void refresh() {
    askKafka(publisher::read);
  }

  /** The same for another instance, which waits for them to be published. */
  void answer() {
    askKafka(publisher::update);
  }

  private void askKafka(Runnable question) {
    // Before it has found the topics, its answer would show no backlog.
    boolean isStarting = layout == null && FlowStates.STARTING.equals(waitingFor);
    if (!isStarting && !FlowStates.BROKER_AWAY.equals(waitingFor)) {
      try {
        question.run();
      } catch (KafkaException e) {
        // The last figures stand, and the next round finds out what is wrong.
        lookAgain();
      }
    }
  }

  FlowProgress.Snapshot progress() {
    return progress.last();
  }

  @Nullable String stall() {
    return progress.stalls().reason();
  }

  StoredInstanceStatus status() {
    UnavailableException outage = gate.outage();
    String fault = application.fault();
    String reason = waitingFor;
    if (reason == null && fault != null) {
      reason = "restarting after a fault: " + fault;
    } else if (reason == null && outage != null) {
      reason = outage.getMessage();
    } else if (reason == null && !deployment.ending()) {
      reason = barrier.delay();
    }
    TopicLayout own = layout;
    String lacking = lacks;
    return new StoredInstanceStatus(
        floor.floor(),
        versions.running(),
        own == null ? 0 : own.ledger().partitions(),
        application.threads(),
        own != null && own.hasState(),
        hasLargeState,
        reason,
        waitsInVain,
        fault != null,
        lacking == null ? barrier.fault() : lacking,
        versions.loss(),
        application.hindrance());
  }

  /** Takes no more records from now on; {@link #awaitStop} waits for the rest. */
  void stop() {
    stopping = true;
    gate.pause(true);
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
  public long caughtUpTo(String topic, int partition) {
    return Math.max(caughtUpTo(), progress.byPartition().caughtUpTo(topic, partition));
  }

  @Override
  public void committing(long oldestTimestamp) {
    metrics.noteLatency(context.clock().millis() - oldestTimestamp);
  }

  private void supervise() {
    try {
      while (!stopping) {
        round();
        afterRound.run();
        if (changes.tryAcquire(rest().toMillis(), TimeUnit.MILLISECONDS)) {
          changes.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      context.watch().watch(this, null);
      application.leave();
    }
  }

  private Duration rest() {
    if (status().getReason() != null || deployment.ending() || outOfLine.get()) {
      return deployment.paused() || waitsInVain ? WHILE_STOPPED : WHILE_WAITING;
    }
    FlowProgress.Snapshot now = progress.last();
    boolean runs = !deployment.paused() && now.positions().failure().isEmpty();
    return (runs && now.hasWork()) || application.threads() > 1 || !now.positions().equals(tidied)
        ? WHILE_BUSY
        : WHILE_IDLE;
  }

  private void round() {
    application.stopIfBroken();
    boolean told = outOfLine.getAndSet(false);
    boolean hadNews = hasNewsForTasks.getAndSet(false);
    String lacked = lacks;
    // Read after the flag, so that a deployment which comes between the two gets another round.
    Deployment wanted = deployment;
    boolean due =
        told
            || versions.running() != wanted.newest().number()
            || status().getReason() != null
            || Instant.now().isAfter(nextReconciling);
    String reason = null;
    boolean inVain = false;
    try {
      try {
        if (due) {
          nextReconciling = Instant.now().plus(WHILE_IDLE);
          reconcile(wanted);
          lacks = null;
        }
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
      reason = FlowStates.BROKER_AWAY;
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
    if (FlowStates.BROKER_AWAY.equals(reason)) {
      hasNewsForTasks.compareAndSet(false, hadNews);
    } else if (hadNews || !Objects.equals(lacked, lacks)) {
      application.rouse();
    }
    waitsInVain = inVain;
    waitingFor = reason;
    context.watch().watch(this, reason == null ? interest(wanted) : null);
    announce(wanted);
  }

  private void announce(Deployment wanted) {
    try {
      floor.raise(wanted.newest().number());
      if (!stopping) {
        context.statuses().publish(topics.application(), context.folder().instanceId(), status());
      }
    } catch (KafkaException e) {
      LOG.debug("The flow {} cannot announce its status yet", topics.flow(), e);
      outOfLine.set(true);
    }
  }

  private TopicWatch.@Nullable Interest interest(Deployment wanted) {
    TopicLayout own = layout;
    if (own == null) {
      return null;
    }
    Set<String> names = new HashSet<>(own.sources().readers().keySet());
    names.addAll(own.ownTopics().keySet());
    versions.newest().written().forEach(topic -> names.add(topic.topic()));
    Set<TopicPartition> partitions = new HashSet<>();
    if (isReporter()) {
      partitions.addAll(own.sources().allPartitions());
      partitions.addAll(own.ledger().allPartitions());
    }
    return new TopicWatch.Interest(
        names,
        wanted.newest().sources().stream().anyMatch(each -> each.subscription().pattern() != null),
        partitions);
  }

  private void reconcile(Deployment wanted) {
    FlowVersion version = wanted.newest();
    SourceTopics sources = SourceTopics.find(context.cluster(), wanted);
    leaveUnlessFits(sources);
    if (!sources.equals(begun)) {
      context.starts().settle(wanted, sources, publisher.lastEnds());
      if (sources.lack() != null) {
        // The other sources still fill, expire and may go too.
        progress.follow(context.layouts().ofTheRest(topics, sources));
      }
      begun = sources;
    }
    if (sources.lack() != null) {
      throw new NotReadyException(sources.lack());
    }
    context.layouts().requireSinkTopics(topics, version);
    TopicLayout own = layout;
    if (own == null) {
      own = context.layouts().prepare(topics, sources, false);
      history = null;
    }
    own = own.with(sources);
    layout = own;
    progress.follow(own);
    StoredReprocessing asked = version.reprocessing();
    ReprocessingRange known = history;
    if (asked != null && (known == null || known.version() != asked.getVersion())) {
      history =
          context.starts().history(own, wanted.version(asked.getVersion()).orElseThrow(), asked);
    }
    boolean changed = versions.prepareNewest(version, own, application::stopUnlessSuits);
    if (!own.hasState() && versions.newest().keepsState()) {
      own = context.layouts().prepare(topics, sources, true);
      layout = own;
    }
    if (changed) {
      // The topic of a new sink has only just been made.
      context.layouts().requireSinkTopics(topics, version);
    }
    versions.prepareWanted(wanted, own);
    floor.answer(version.number());
    UnavailableException outage = gate.outage();
    if (changed || (outage != null && outage.isOver())) {
      gate.retry();
      application.rouse();
    }
    gate.unready(false);
    if (!wanted.paused() && !stopping && application.mayStart()) {
      if (application.fault() != null && !own.hasState()) {
        // Another instance may have run a version with state.
        own = context.layouts().prepare(topics, sources, false);
        layout = own;
      }

      application.start(own, this, progress.refresh().backlogs());
    }
  }

  /** Stops the application if the topics that it reads are no longer those that it should. */
  private void leaveUnlessFits(SourceTopics sources) {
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
    excuseStall();
    publisher.update();
    if (deployment.ending()) {
      // Figures that stand still because their reporter is away must not pass for an end.
      progress.refresh();
    }
    FlowProgress.Snapshot now = progress.last();
    ending.look(deployment, now.positions(), context.clock().millis());
    application.scale(now.backlogs());
    TopicLayout own = layout;
    if (own != null && Instant.now().isAfter(nextTidying)) {
      nextTidying = Instant.now().plus(TIDYING);
      tidy(own, now.positions());
    }
  }

  /** A flow that keeps restarting must not seem to run between two faults. */
  private void excuseStall() {
    Map<String, StoredInstanceStatus> all = context.statuses().of(topics.application()).running();
    all.put(context.folder().instanceId(), status());
    FlowState state =
        FlowStates.report(deployment, null, all.values(), progress.last(), null).state();
    if (state != FlowState.RUNNING
        && all.values().stream().noneMatch(StoredInstanceStatus::getRestarting)) {
      progress.stalls().excuse();
    }
  }

  private void tidy(TopicLayout own, Positions positions) {
    versions.dropUnused(positions);
    hasLargeState = own.hasState() && context.folder().bytesOf(topics) > LARGE_STATE_BYTES;
    Map<TopicPartition, Long> passed = own.shuffleOffsets(positions);
    passed.values().removeIf(offset -> offset == 0);
    if (isReporter() && !passed.equals(purged)) {
      context.cluster().purge(passed);
      purged = passed;
    }
    tidied = positions;
  }
}
