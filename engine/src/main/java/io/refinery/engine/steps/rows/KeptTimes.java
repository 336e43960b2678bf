package io.refinery.engine.steps.rows;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Regrouping;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The times of a key's rows that were kept. The state is the latest, which is all that rows in
 * their order need. Earlier ones lie in pages, each of a stretch of time.
 */
final class KeptTimes {
  private static final int PERIODS_IN_A_PAGE = 64;
  private static final long MOST_SECONDS = 1L << 55;

  private final KeyState state;
  private final Duration within;
  private final long withinSeconds;
  private final @Nullable Instant latest;

  /** Settled when the first page is made, since an edit may change the period. Until then, 0. */
  private final long pageSeconds;

  KeptTimes(KeyState state, Duration within) {
    this.state = state;
    this.within = within;
    withinSeconds = Math.min(within.toSeconds(), MOST_SECONDS);
    ByteSource stored = read(state);
    latest = stored.hasMore() ? next(stored) : null;
    pageSeconds = stored.hasMore() ? stored.number() : 0;
  }

  /** Whether a row was kept less than the period before or after this time. */
  boolean isNear(Instant time) {
    if (latest == null || areNear(latest, time)) {
      return latest != null;
    } else if (time.isAfter(latest) || pageSeconds == 0) {
      return false;
    }
    long first = Math.floorDiv(time.getEpochSecond() - withinSeconds - 1, pageSeconds);
    long last = Math.floorDiv(time.getEpochSecond() + withinSeconds + 1, pageSeconds);
    for (long page = first; page <= last; page++) {
      for (ByteSource times = read(state.page(page)); times.hasMore(); ) {
        if (areNear(next(times), time)) {
          return true;
        }
      }
    }
    return false;
  }

  void add(Instant time) {
    ByteSink head = new ByteSink(24);
    ValueCodec.write(latest == null || time.isAfter(latest) ? time : latest, head);
    if (latest != null) {
      long width = pageSeconds > 0 ? pageSeconds : Math.max(1, withinSeconds * PERIODS_IN_A_PAGE);
      Instant earlier = time.isAfter(latest) ? latest : time;
      KeyState page = state.page(Math.floorDiv(earlier.getEpochSecond(), width));
      ByteSink times = new ByteSink(16).put(read(page).rest());
      ValueCodec.write(earlier, times);
      page.put(times.toArray());
      head.putNumber(width);
    }
    state.put(head.toArray());
  }

  private boolean areNear(Instant one, Instant other) {
    return Duration.between(one, other).abs().compareTo(within) < 0;
  }

  private static ByteSource read(KeyState state) {
    return new ByteSource(Objects.requireNonNullElse(state.get(), Regrouping.NOTHING));
  }

  private static Instant next(ByteSource times) {
    return (Instant) requireNonNull(ValueCodec.read(times));
  }
}
