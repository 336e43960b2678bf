package io.refinery.stream.kafka;

import io.refinery.engine.dataset.Dataset;
import io.refinery.stream.kafka.placement.PlacementPlan;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops the flows that run on this instance, and clears away what they leave. */
final class LocalFlows implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalFlows.class);
  private static final Duration BETWEEN_REMOVALS = Duration.ofSeconds(5);

  private static final Duration REFRESHING = Duration.ofSeconds(2);

  /** A flow that has gone elsewhere may come back, and then needs to restore less. */
  private static final Duration FOLDER_KEPT = PlacementPlan.ABSENCE;

  private interface Job {
    void run() throws InterruptedException;
  }

  private record Departure(FlowTopics topics, Instant at) {}

  private final RuntimeContext context;
  private final Set<FlowSupervisor> running = ConcurrentHashMap.newKeySet();
  private final Set<FlowSupervisor> stopping = ConcurrentHashMap.newKeySet();
  private final Map<String, Departure> elsewhere = new ConcurrentHashMap<>();
  private final ExecutorService background = Executors.newCachedThreadPool();

  LocalFlows(RuntimeContext context) {
    this.context = context;
  }

  List<FlowSupervisor> running() {
    return List.copyOf(running);
  }

  /** A flow has its state folder and its place in the group only once its last run has let go. */
  void start(FlowSupervisor flow) {
    List<FlowSupervisor> earlier = stoppingOf(flow.topics());
    running.add(flow);
    inBackground(
        () -> {
          for (FlowSupervisor each : earlier) {
            each.awaitStop();
          }
          // This waits for a removal of the folder that is under way.
          elsewhere.remove(flow.topics().application());
          flow.start();
        });
  }

  void stop(@Nullable FlowSupervisor flow) {
    if (flow != null) {
      running.remove(flow);
      stopping.add(flow);
      flow.stop();
      inBackground(
          () -> {
            flow.awaitStop();
            stopping.remove(flow);
            dropIndexesOf(flow);
          });
    }
  }

  void answer(FlowSupervisor flow) {
    inBackground(flow::answer);
  }

  /**
   * Reads the figures of the flows that have moved. Many busy flows take turns at that, so the
   * caller waits only a moment, and the rest keep their last figures.
   */
  void refresh() {
    Instant deadline = Instant.now().plus(REFRESHING);
    Runnable reading =
        () -> {
          context.watch().lookAtEnds();
          running.stream()
              .takeWhile(flow -> Instant.now().isBefore(deadline))
              .filter(FlowSupervisor::hasMoved)
              .forEach(FlowSupervisor::refresh);
        };
    CompletableFuture.runAsync(reading, background)
        .completeOnTimeout(null, REFRESHING.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /** Says that a flow does not run here. */
  void noteElsewhere(FlowTopics topics) {
    elsewhere.putIfAbsent(topics.application(), new Departure(topics, Instant.now()));
  }

  void removeStaleFolders() {
    Instant stale = Instant.now().minus(FOLDER_KEPT);
    for (String application : elsewhere.keySet()) {
      elsewhere.computeIfPresent(
          application,
          (same, gone) -> {
            if (gone.at.isAfter(stale) || !context.statuses().isLoaded()) {
              return gone;
            } else if (!isHere(gone.topics)) {
              context.folder().remove(gone.topics);
            }
            return new Departure(gone.topics, Instant.MAX);
          });
    }
  }

  /** Removes a deleted flow's state, here and in Kafka. */
  void remove(FlowTopics topics) {
    elsewhere.remove(topics.application());
    List<FlowSupervisor> earlier = stoppingOf(topics);
    inBackground(
        () -> {
          for (FlowSupervisor each : earlier) {
            each.awaitStop();
          }
          context.folder().remove(topics);
          while (!removeFromCluster(topics)) {
            Thread.sleep(BETWEEN_REMOVALS.toMillis());
          }
        });
  }

  /** Waits for the flows that have been told to stop. */
  @Override
  public void close() {
    background.shutdownNow();
    try {
      for (FlowSupervisor flow : stopping) {
        flow.awaitStop();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isHere(FlowTopics topics) {
    return Stream.concat(running.stream(), stopping.stream()).anyMatch(flow -> isOf(flow, topics));
  }

  private List<FlowSupervisor> stoppingOf(FlowTopics topics) {
    return stopping.stream().filter(flow -> isOf(flow, topics)).toList();
  }

  private static boolean isOf(FlowSupervisor flow, FlowTopics topics) {
    return flow.topics().application().equals(topics.application());
  }

  private void dropIndexesOf(FlowSupervisor flow) {
    Set<String> unused = new HashSet<>(flow.datasets());
    running.forEach(other -> unused.removeAll(other.datasets()));
    unused.stream()
        .map(context.datasets()::find)
        .filter(Objects::nonNull)
        .forEach(Dataset::dropIndexes);
  }

  /** The group can go only once every instance has left it, and the topics only after that. */
  private boolean removeFromCluster(FlowTopics topics) {
    try {
      context.leaveGroup(topics);
      context.cluster().deleteGroup(topics.application());
      context.layouts().remove(topics);
      context.statuses().remove(topics.application());
      return true;
    } catch (KafkaException e) {
      LOG.info(
          "The state of {} cannot be removed yet: {}",
          topics.flow(),
          StreamsApplication.describe(e));
      return false;
    }
  }

  private void inBackground(Job job) {
    background.execute(
        () -> {
          try {
            job.run();
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }
}
