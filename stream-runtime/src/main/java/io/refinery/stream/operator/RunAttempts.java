package io.refinery.stream.operator;

import io.refinery.contracts.UnavailableException;
import io.refinery.runner.script.ScriptTime;
import io.refinery.stream.context.Supervision;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tries a task's runs. One that meets an outage or fails the flow stops the task for a while. */
public final class RunAttempts {
  private static final long NEVER = -1;

  private final Supervision supervision;
  private long blockedAttempt = NEVER;
  private @Nullable String failure;

  public RunAttempts(Supervision supervision, @Nullable String failure) {
    this.supervision = supervision;
    this.failure = failure;
  }

  /** The run, or null if it cannot be had now, in which case the flow stops until it may. */
  public <T extends Attempt> @Nullable T make(Supplier<T> running) {
    if (ScriptTime.ofThisThread().fillsTransaction()) {
      return null;
    }
    long attempt = supervision.attempt();
    UnavailableException outage = null;
    try {
      T run = running.get();
      failure = run.failure();
      if (failure == null) {
        return run;
      }
    } catch (UnavailableException away) {
      failure = null;
      outage = away;
    }
    blockedAttempt = attempt;
    supervision.blocked(attempt, outage);
    return null;
  }

  public boolean isBlocked() {
    return blockedAttempt == supervision.attempt();
  }

  /** Why the last run fails the flow, if it does. */
  public @Nullable String failure() {
    return failure;
  }

  public void forgetFailure() {
    failure = null;
  }
}
