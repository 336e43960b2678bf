package io.refinery.stream.kafka;

import io.refinery.contracts.stored.stream.StoredProgress;
import io.refinery.stream.kafka.placement.PublishedStatus;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one instance's view of a flow's progress current: the flow's reporter reads it from Kafka
 * and publishes it, and its other instances take what was published.
 */
final class ProgressPublisher {
  private final RuntimeContext context;
  private final FlowTopics topics;
  private final FlowProgress progress;
  private final AtomicLong moves = new AtomicLong();
  private final AtomicLong movesRead = new AtomicLong();
  private @Nullable StoredProgress taken;

  ProgressPublisher(RuntimeContext context, FlowTopics topics, FlowProgress progress) {
    this.context = context;
    this.topics = topics;
    this.progress = progress;
    take();
  }

  boolean isReporter() {
    return context.folder().instanceId().equals(published().reporter());
  }

  void noteMoved() {
    moves.incrementAndGet();
  }

  boolean hasMoved() {
    return isReporter() && moves.get() > movesRead.get();
  }

  /** Reads the figures of this moment, and leaves publishing them to the next update. */
  FlowProgress.Snapshot read() {
    long noted = moves.get();
    FlowProgress.Snapshot now = progress.refresh();
    movesRead.accumulateAndGet(noted, Math::max);
    return now;
  }

  /** Throws a {@code KafkaException} if the broker does not answer. */
  synchronized void update() {
    if (!isReporter()) {
      take();
      return;
    }
    PublishedStatus before = published();
    learnEnds();
    FlowProgress.Snapshot now = read();
    // It changes at each look, and only the tasks of other instances need to hear of that.
    boolean isShared = before.instances().size() > 1;
    long caughtUpTo = isShared ? progress.caughtUpTo() : 0;
    Map<String, Long> further = isShared ? progress.byPartition().past(caughtUpTo) : Map.of();
    context
        .statuses()
        .publish(
            topics.application(),
            now.stored(
                caughtUpTo,
                further,
                progress.lastEnds(),
                progress.stalls().reason(),
                before.askedAt()));
  }

  /** The furthest that any instance is known to have seen. */
  SourceEnds lastEnds() {
    learnEnds();
    return progress.lastEnds();
  }

  /** The reporter before this one may have seen more of a source that has gone since. */
  private void learnEnds() {
    Optional.ofNullable(published().progress()).ifPresent(progress::learnEnds);
  }

  @SuppressWarnings("ReferenceEquality") // Each record makes a new one.
  private void take() {
    StoredProgress latest = published().progress();
    if (latest != null && latest != taken) {
      taken = latest;
      progress.adopt(latest);
    }
  }

  private PublishedStatus published() {
    return context.statuses().of(topics.application());
  }
}
