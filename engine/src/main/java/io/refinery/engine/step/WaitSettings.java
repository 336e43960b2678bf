package io.refinery.engine.step;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How long a step waits on a topic: for late rows, for a silent partition, for a silent input.
 *
 * @param expectsPauses whether a silent input may be one whose producer has yet to start or to go
 *     on. Its time then goes no faster than the clock, however far another input is ahead
 * @param quietIfLast stands for {@code quiet} where no step below waits for this one's time
 */
public record WaitSettings(
    Duration grace, Duration idle, Duration quiet, boolean expectsPauses, Duration quietIfLast) {
  public static final WaitSettings DEFAULT =
      new WaitSettings(
          Duration.ofSeconds(10), Duration.ofSeconds(10), Duration.ofMinutes(5), false);

  public WaitSettings(Duration grace, Duration idle, Duration quiet, boolean expectsPauses) {
    this(grace, idle, quiet, expectsPauses, quiet);
  }

  /** For a step that writes nothing when time passes, and so only spends state by waiting. */
  public WaitSettings unhurried(Duration longer) {
    return expectsPauses && longer.compareTo(quiet) > 0
        ? new WaitSettings(grace, idle, quiet, true, longer)
        : this;
  }

  /** This, with whichever of these a flow gives. */
  public WaitSettings with(
      @Nullable Duration otherGrace, @Nullable Duration otherIdle, @Nullable Duration otherQuiet) {
    return new WaitSettings(
        Objects.requireNonNullElse(otherGrace, grace),
        Objects.requireNonNullElse(otherIdle, idle),
        Objects.requireNonNullElse(otherQuiet, quiet),
        expectsPauses);
  }
}
