package io.refinery.engine.step;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How long a step waits on a topic: for late rows, for a silent partition, for a silent input.
 *
 * @param expectsPauses whether a silent input may be one whose producer has yet to start or to go
 *     on. Its time then goes no faster than the clock, however far another input is ahead
 */
public record Patience(Duration grace, Duration idle, Duration quiet, boolean expectsPauses) {
  public static final Patience DEFAULT =
      new Patience(Duration.ofSeconds(10), Duration.ofSeconds(10), Duration.ofMinutes(5), false);

  /** This, with whichever of these a flow gives. */
  public Patience with(
      @Nullable Duration otherGrace, @Nullable Duration otherIdle, @Nullable Duration otherQuiet) {
    return new Patience(
        Objects.requireNonNullElse(otherGrace, grace),
        Objects.requireNonNullElse(otherIdle, idle),
        Objects.requireNonNullElse(otherQuiet, quiet),
        expectsPauses);
  }
}
