package io.refinery.engine.step;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The parameters with which a step that goes by time says how long it waits on a topic. */
public record Waits(
    @Shown(value = "Wait for late rows for", use = Shown.Use.RARE_TOPIC)
        @Param(
            "With time, on a topic: how far out of order a partition's rows may be. The default is 10s.")
        @Nullable Duration grace,
    @Shown(value = "Wait for a silent partition for", use = Shown.Use.RARE_TOPIC)
        @Param(
            "With time, on a topic: how long a partition that is read to its end and brings no row is waited for. The default is 10s.")
        @Nullable Duration idle,
    @Shown(value = "Wait for a silent input for", use = Shown.Use.RARE_TOPIC)
        @Param(
            "With time, on a topic: how long an input that brings no row at all is waited for. The default is 5m in a join, or its range if that is longer; 1d in an inner or semi join that no step with a time follows; 30s with latest; and 10s in running.")
        @Nullable Duration quiet) {

  public WaitSettings waitSettings(Scope scope, Duration usualQuiet) {
    bounded(scope, "grace", grace);
    bounded(scope, "idle", idle);
    bounded(scope, "quiet", quiet);
    return WaitSettings.DEFAULT.with(grace, idle, quiet == null ? usualQuiet : quiet);
  }

  public WaitSettings ofJoin(Scope scope, Duration usualQuiet) {
    WaitSettings given = waitSettings(scope, usualQuiet);
    return new WaitSettings(given.grace(), given.idle(), given.quiet(), quiet == null);
  }

  /** Refuses them for a step that waits for nothing, as it lacks this. */
  public void refuseWithout(Scope scope, String needed) {
    String given = grace != null ? "grace" : idle != null ? "idle" : quiet != null ? "quiet" : null;
    if (given != null) {
      throw scope.refusal(given, given + " has no use without " + needed, "remove it");
    }
  }

  /** A parameter's length of time, or zero if it has none. One past the limit is refused. */
  public static Duration bounded(Scope scope, String parameter, @Nullable Duration length) {
    if (length != null && length.toDays() > Limits.WINDOW_DAYS) {
      throw scope.refusal(parameter, "this can be at most " + Limits.WINDOW_DAYS + " days", null);
    }
    return length == null ? Duration.ZERO : length;
  }
}
