package io.refinery.stream.kafka.topology;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one task's commits at the usual interval, unless it is behind. Kafka Streams itself
 * commits at the longer of the {@link CommitIntervals}.
 */
final class CommitPacer {
  /** Short enough to be due after any poll that has waited. */
  private static final Duration REMINDER = Duration.ofMillis(10);

  private final ProcessingContext context;
  private final long usualNanos;
  private final BooleanSupplier isBehind;
  private long workingSince;
  private boolean isAwaited;
  private @Nullable Cancellable reminder;

  CommitPacer(ProcessingContext context, CommitIntervals intervals, BooleanSupplier isBehind) {
    this.context = context;
    usualNanos = intervals.usual().toNanos();
    this.isBehind = isBehind;
  }

  /** Another task or a user waits for this transaction, so a backlog must not make it longer. */
  void hurry() {
    isAwaited = true;
  }

  /** The task has done something that is not committed yet. */
  void worked() {
    if (reminder == null) {
      // Not from the last commit's start, or a slow one would leave no time for work.
      workingSince = System.nanoTime();
      reminder = context.schedule(REMINDER, PunctuationType.WALL_CLOCK_TIME, now -> worked());
    } else if (System.nanoTime() - workingSince >= usualNanos
        && (isAwaited || !isBehind.getAsBoolean())) {
      context.commit();
    }
  }

  void committing() {
    isAwaited = false;
    close();
  }

  void close() {
    if (reminder != null) {
      reminder.cancel();
      reminder = null;
    }
  }
}
