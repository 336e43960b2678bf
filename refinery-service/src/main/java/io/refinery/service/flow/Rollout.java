package io.refinery.service.flow;

import io.refinery.contracts.report.Verdict;
import io.refinery.stream.kafka.FlowStreams;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Waits until an accepted version has taken over, so that a publisher can rely on it. */
public final class Rollout {
  private static final Duration PATIENCE = Duration.ofSeconds(25);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(320);

  /** The version is accepted, but an earlier one may still be at work. */
  public static final class Overdue extends RuntimeException {
    Overdue(String message) {
      super(message, null, false, false);
    }
  }

  interface Behind {
    @Nullable String of(String flow, int version);
  }

  private Rollout() {}

  static Verdict await(FlowStreams streams, Verdict verdict) {
    return await(streams::behind, verdict, PATIENCE);
  }

  static Verdict await(Behind behind, Verdict verdict, Duration patience) {
    Integer version = verdict.version();
    Instant deadline = Instant.now().plus(patience);
    long pause = FIRST_PAUSE.toMillis();
    while (version != null) {
      String obstacle = obstacle(behind, verdict.name(), version);
      if (obstacle == null) {
        break;
      } else if (Instant.now().isAfter(deadline)) {
        throw new Overdue(
            "%s, but after %d seconds an earlier version may still take records: %s"
                .formatted(verdict.message(), patience.toSeconds(), obstacle));
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
      pause = Math.min(2 * pause, LONGEST_PAUSE.toMillis());
    }
    return verdict;
  }

  private static @Nullable String obstacle(Behind behind, String name, int version) {
    try {
      return behind.of(name, version);
    } catch (KafkaException away) {
      return "Kafka does not say which instances run the flow (" + away.getMessage() + ")";
    }
  }
}
