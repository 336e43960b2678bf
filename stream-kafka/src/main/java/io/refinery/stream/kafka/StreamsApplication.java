package io.refinery.stream.kafka;

import io.refinery.service.cluster.Topic;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.kafka.client.ConsumerControl;
import io.refinery.stream.kafka.client.FlowClients;
import io.refinery.stream.kafka.client.SourceCursors;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topology.CommandsMigration;
import io.refinery.stream.kafka.topology.CommitIntervals;
import io.refinery.stream.kafka.topology.FlowTopology;
import io.refinery.stream.kafka.topology.TaskLoads;
import io.refinery.stream.record.RecordLimits;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.version.ReadyVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/** A flow's Kafka Streams application, started again with growing delays when a fault ends it. */
final class StreamsApplication {
  private static final Duration FIRST_DELAY = Duration.ofMillis(500);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);
  private static final Duration CLOSING = Duration.ofSeconds(10);
  private static final Duration ABANDONING = Duration.ofSeconds(2);
  private static final Duration BETWEEN_SCALINGS = Duration.ofMillis(900);
  private static final Duration HUNG = Duration.ofMinutes(1);

  private final RuntimeContext context;
  private final FlowTopics topics;
  private final PauseControl gate;
  private final VersionFloor floor;
  private final Runnable onFault;
  private final Map<String, TopicConstraints> written = new HashMap<>();
  private volatile @Nullable KafkaStreams streams;
  private volatile @Nullable FlowClients clients;
  private final ThreadScaler scaler = new ThreadScaler(Runtime.getRuntime().availableProcessors());
  private TaskLoads loads = new TaskLoads();
  private long scaledAt;
  private volatile int threads;
  private boolean hasState;
  private int batchBytes;
  private Instant startedAt = Instant.MIN;
  private Instant notBefore = Instant.MIN;
  private Duration delay = FIRST_DELAY;
  private volatile @Nullable String fault;

  StreamsApplication(
      RuntimeContext context,
      FlowTopics topics,
      PauseControl gate,
      VersionFloor floor,
      Runnable onFault) {
    this.context = context;
    this.topics = topics;
    this.gate = gate;
    this.floor = floor;
    this.onFault = onFault;
  }

  /** Why it has ended, until it starts again. */
  @Nullable String fault() {
    return fault;
  }

  /** The likely reason why a flow that should run commits nothing. */
  @Nullable String hindrance() {
    KafkaStreams current = streams;
    FlowClients own = clients;
    if (current != null && current.state() == KafkaStreams.State.REBALANCING) {
      return "tasks are moving between instances, or restoring their state";
    }
    return own != null && own.sinceLastPoll().compareTo(CLOSING) > 0
        ? "Kafka does not take the flow's records; see whether its topics have all their replicas"
        : null;
  }

  boolean mayStart() {
    return streams == null && !Instant.now().isBefore(notBefore);
  }

  /** Clears away an application that a fault has ended, and sets the time for the next. */
  void stopIfBroken() {
    FlowClients own = clients;
    if (own != null && fault == null && own.sinceLastPoll().compareTo(HUNG) > 0) {
      fault = "Kafka has not taken the flow's records for a minute";
    }
    if (streams != null && fault != null) {
      stop();
      Instant now = Instant.now();
      boolean ranAWhile = now.isAfter(startedAt.plus(LONGEST_DELAY.multipliedBy(2)));
      delay =
          ranAWhile ? FIRST_DELAY : Collections.min(List.of(delay.multipliedBy(2), LONGEST_DELAY));
      notBefore = now.plus(delay);
    }
  }

  /**
   * A producer keeps its batch size and what it first heard of a topic's partitions, and a topology
   * its stores.
   */
  void stopUnlessSuits(ReadyVersion version) {
    for (TopicConstraints topic : version.written()) {
      TopicConstraints before = written.put(topic.topic(), topic);
      if (before != null && !before.topicId().equals(topic.topicId())) {
        abandon();
      } else if (before != null && before.partitions() != topic.partitions()) {
        stop();
      }
    }
    if (StreamSettings.batchBytes(version) < batchBytes || (version.keepsState() && !hasState)) {
      stop();
    }
  }

  /**
   * @param backlogs the unread records of each task
   */
  void start(TopicLayout layout, Supervision supervision, List<Long> backlogs) {
    // A static member that merely came back would be handed its old partitions, of its old source.
    Set<String> predecessors = ConcurrentHashMap.newKeySet();
    predecessors.addAll(context.leaveGroup(topics));
    List<Topic> sources = layout.sources().all();
    FlowClients own =
        new FlowClients(
            () ->
                new ConsumerControl(
                    new SourceCursors(sources, layout::startOf, () -> stillHas(sources)),
                    floor::askToRead,
                    context.idle()),
            id -> fence(id, predecessors));
    hasState = layout.hasState();
    threads =
        scaler.atStart(
            backlogs, Math.max(1, context.statuses().of(topics.application()).instances().size()));
    loads = new TaskLoads();
    scaledAt = System.nanoTime();
    batchBytes = StreamSettings.batchBytes(supervision.newest());
    FlowTopology topology =
        new FlowTopology(
            topics,
            layout.sourcesOfTasks(),
            layout.keySpread(),
            new RecordLimits(layout.recordBytes()),
            hasState,
            CommitIntervals.of(context.kafka().clientSettings()),
            new CommandsMigration(context.cluster(), topics),
            context.formats(),
            supervision,
            context.clock());
    KafkaStreams started =
        new KafkaStreams(
            topology.build(loads),
            StreamSettings.of(
                context,
                topics,
                topology.commits(),
                batchBytes,
                threads,
                hasState ? context.standbys() : 0),
            own);
    started.setUncaughtExceptionHandler(
        error -> {
          if (!own.isDismissed()) {
            fault = describe(error);
            onFault.run();
          }
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    started.setStateListener(
        (state, before) -> {
          if (state == KafkaStreams.State.PENDING_ERROR && fault == null && !own.isDismissed()) {
            fault = "Kafka Streams has shut down";
            onFault.run();
          }
        });
    streams = started;
    clients = own;
    startedAt = Instant.now();
    fault = null;
    gate.guard(started);
    started.start();
  }

  /** Ends the transactions of a dead predecessor's threads, as they hide the group's offsets. */
  private void fence(String transactionalId, Set<String> predecessors) {
    String process = transactionalId.substring(0, transactionalId.lastIndexOf('-'));
    Set<String> ids = new HashSet<>(Set.of(transactionalId));
    predecessors.forEach(member -> ids.add(process + member.substring(member.lastIndexOf('-'))));
    ids.forEach(context.cluster()::fence);
    predecessors.clear();
  }

  /** None while it is stopped. */
  int threads() {
    return streams == null ? 0 : threads;
  }

  /** Adds or removes threads, to suit the work of this instance's tasks. */
  void scale(List<Long> backlogs) {
    KafkaStreams current = streams;
    Duration time = Duration.ofNanos(System.nanoTime() - scaledAt);
    if (current == null || time.compareTo(BETWEEN_SCALINGS) < 0) {
      return;
    }
    scaledAt += time.toNanos();
    List<TaskLoads.Load> done = loads.take();
    if (current.state() == KafkaStreams.State.RUNNING) {
      int wanted = scaler.after(time, threads, done, backlogs);
      for (int now = threads; now != wanted; now += Integer.signum(wanted - now)) {
        rouse();
        if (now < wanted) {
          current.addStreamThread();
        } else {
          remove(current);
        }
        threads = now + Integer.signum(wanted - now);
      }
    }
  }

  private static void remove(KafkaStreams application) {
    try {
      application.removeStreamThread(CLOSING);
    } catch (TimeoutException slow) {
      // It has been told, and ends once it has committed.
    }
  }

  /** See {@link FlowClients#rouse}. */
  void rouse() {
    FlowClients own = clients;
    if (own != null) {
      own.rouse();
    }
  }

  /** Stops for a moment, and keeps its place in the group. */
  void stop() {
    stopWithin(CLOSING, GroupMembershipOperation.REMAIN_IN_GROUP);
  }

  /** Stops, and hands its tasks to the flow's other instances at once. */
  void leave() {
    stopWithin(CLOSING, GroupMembershipOperation.LEAVE_GROUP);
  }

  /** Stops an application that may never commit again, as one of its topics is gone. */
  void abandon() {
    stopWithin(ABANDONING, GroupMembershipOperation.REMAIN_IN_GROUP);
  }

  private void stopWithin(Duration patience, GroupMembershipOperation membership) {
    KafkaStreams current = streams;
    FlowClients own = clients;
    if (current != null && own != null) {
      own.dismiss();
      if (!current.close(CloseOptions.timeout(patience).withGroupMembershipOperation(membership))) {
        // A transactional producer waits for ever, and its thread would keep the stores locked.
        own.cutOff();
        current.close(CLOSING);
      }
      streams = null;
      clients = null;
    }
  }

  private boolean stillHas(List<Topic> sources) {
    try {
      if (context.cluster().stillHas(sources)) {
        return true;
      }
    } catch (KafkaException unanswered) {
      // The supervisor finds out what is wrong.
    }
    onFault.run();
    return false;
  }

  static String describe(Throwable error) {
    Throwable cause = error;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return cause instanceof AuthorizationException
        ? "Kafka refuses ("
            + message
            + "); grant the ACLs that docs/operations/access.md lists for this flow's topics"
        : message;
  }
}
