package io.refinery.service.stream.task;

import io.refinery.runner.script.ScriptTime;
import io.refinery.service.stream.format.Outage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tries a task's runs. One that meets an outage or fails the flow stops the task for a while. */
final class Attempts {
  private static final long NEVER = -1;

  private final Supervision supervision;
  private long blockedAttempt = NEVER;
  private @Nullable String failure;

  Attempts(Supervision supervision, @Nullable String failure) {
    this.supervision = supervision;
    this.failure = failure;
  }

  /** The run, or null if it cannot be had now, in which case the flow stops until it may. */
  Refiner.@Nullable Run make(Supplier<Refiner.Run> running) {
    if (ScriptTime.ofThisThread().fillsTransaction()) {
      return null;
    }
    long attempt = supervision.attempt();
    Outage outage = null;
    try {
      Refiner.Run run = running.get();
      failure = run.failure();
      if (failure == null) {
        return run;
      }
    } catch (Outage away) {
      failure = null;
      outage = away;
    }
    blockedAttempt = attempt;
    supervision.blocked(attempt, outage);
    return null;
  }

  boolean isBlocked() {
    return blockedAttempt == supervision.attempt();
  }

  /** Why the last run fails the flow, if it does. */
  @Nullable String failure() {
    return failure;
  }

  void forgetFailure() {
    failure = null;
  }
}
