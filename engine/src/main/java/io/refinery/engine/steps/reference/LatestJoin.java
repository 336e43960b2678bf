package io.refinery.engine.steps.reference;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.TimeKey;
import io.refinery.engine.step.Timer;
import io.refinery.engine.step.WaitSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row with the newest of the other input's at or before its own time. A row waits until
 * the other input has passed that time. A version goes once no row can need it, so each key keeps
 * its last for good.
 */
final class LatestJoin extends InputJoin {
  /** A table that changes now and then is silent most of the time. */
  static final Duration QUIET = Duration.ofSeconds(30);

  private static final String WAITING = "waiting";

  /** The newest comes first. */
  private static final String VERSIONS = "versions";

  /** The time of the latest row that has gone on. A version from before it has come too late. */
  private static final long ANSWERED = 0;

  /** The time of the oldest version that is left, once any has been dropped. */
  private static final long OLDEST = 1;

  /** The tag of a timer that drops versions. Others have the time of the rows that they are for. */
  private static final long DROP_VERSIONS = Long.MAX_VALUE;

  private final EventTime eventTime;

  LatestJoin(Sides sides, WaitSettings waitSettings) {
    super(sides);
    List<TimeColumn> times = List.of(sides.times().get(OWN), sides.times().get(OTHER).ofVersions());
    eventTime = new EventTime(times, waitSettings, 0, time -> time + 1, 0, false);
  }

  @Override
  public EventTime eventTime() {
    return eventTime;
  }

  @Override
  public String fingerprint() {
    return "join latest " + meaning();
  }

  /** For a key that has no version, and for old versions while no rows come to ask for them. */
  @Override
  public Duration retention() {
    return Duration.ofDays(1);
  }

  @Override
  Outcome match(Row row, int input, Instant time, OperatorContext context) {
    long millis = time.toEpochMilli();
    if (input == OTHER) {
      context.sorted(VERSIONS).put(newestFirst(time), context.park(row));
      context.setTimer(new Timer(OWN, millis + 1, DROP_VERSIONS));
      Instant answered = timeIn(ANSWERED, context);
      return context.isReplay() || answered == null || time.isAfter(answered)
          ? Outcome.HELD
          : late(OTHER, "rows of its time have gone on without it; it counts for those to come");
    }
    Instant oldest = timeIn(OLDEST, context);
    if (oldest != null && time.isBefore(oldest)) {
      return late(OWN, "what the other input had at its time is no longer held");
    } else if (millis < context.watermark(OTHER)) {
      return answer(row, time, context) ? Outcome.HELD : Outcome.DROP;
    }
    context.sorted(WAITING).put(TimeKey.of(time, context.nextNumber()), context.park(row));
    context.setTimer(new Timer(OTHER, millis + 1, millis));
    return Outcome.HELD;
  }

  @Override
  public void onTimer(Timer timer, OperatorContext context) {
    if (timer.tag() == DROP_VERSIONS && context.isPassedOver(OWN, timer.time())) {
      // The rows for a history of versions may be yet to come.
      context.retain(timer.time());
      return;
    } else if (timer.tag() == DROP_VERSIONS) {
      dropVersions(timer.time(), context);
      return;
    }
    SortedState waiting = context.sorted(WAITING);
    List<SortedState.Entry> due = waiting.between(timer.tag(), timer.tag(), Timer.ROWS_AT_ONCE);
    for (SortedState.Entry entry : due) {
      waiting.put(entry.key(), null);
      if (!answer(context.restore(entry.value()), TimeKey.timeOf(entry.key()), context)) {
        context.discard(entry.value());
      }
    }
    if (due.size() == Timer.ROWS_AT_ONCE) {
      context.setTimer(timer);
    }
  }

  @Override
  public boolean onExpiry(long time, OperatorContext context) {
    dropVersions(time, context);
    if (context.sorted(VERSIONS).first(1).isEmpty()) {
      context.slots().put(ANSWERED, null);
    }
    return false;
  }

  /** Says whether a row came of it. */
  private boolean answer(Row row, Instant time, OperatorContext context) {
    List<SortedState.Entry> found = context.sorted(VERSIONS).range(newestFirst(time), null, 1);
    Instant answered = timeIn(ANSWERED, context);
    if (answered == null && found.isEmpty()) {
      context.retain(time.toEpochMilli());
    }
    if (answered == null || time.isAfter(answered)) {
      context.slots().put(ANSWERED, TimeKey.of(time));
    }
    if (found.isEmpty() || timeOf(found.get(0)).isBefore(sides.range().from(time))) {
      return emitUnmatched(row, OWN, time.toEpochMilli(), context);
    } else if (sides.type() != Join.Kind.ANTI) {
      Row version = onlyFilters() ? null : context.restore(found.get(0).value());
      context.emit(sides.columns().joined(row, version, time.toEpochMilli()));
    }
    return sides.type() != Join.Kind.ANTI;
  }

  /** Of the versions before a time, only the newest is needed, once no earlier row waits. */
  private static void dropVersions(long before, OperatorContext context) {
    if (!context.sorted(WAITING).between(Long.MIN_VALUE, before - 1, 1).isEmpty()) {
      context.setTimer(new Timer(OTHER, before, DROP_VERSIONS));
      return;
    }
    SortedState versions = context.sorted(VERSIONS);
    Instant last = Instant.ofEpochMilli(before).minusNanos(1);
    List<SortedState.Entry> old = versions.range(newestFirst(last), null, Timer.ROWS_AT_ONCE);
    if (old.size() > 1) {
      old.subList(1, old.size()).forEach(entry -> versions.put(entry.key(), null));
      Instant oldest = timeIn(OLDEST, context);
      if (oldest == null || timeOf(old.get(0)).isAfter(oldest)) {
        context.slots().put(OLDEST, TimeKey.of(timeOf(old.get(0))));
      }
    }
  }

  private static @Nullable Instant timeIn(long slot, OperatorContext context) {
    byte[] stored = context.slots().get(slot);
    return stored == null ? null : TimeKey.timeOf(stored);
  }

  private static byte[] newestFirst(Instant time) {
    return inverted(TimeKey.of(time));
  }

  private static Instant timeOf(SortedState.Entry version) {
    return TimeKey.timeOf(inverted(version.key()));
  }

  private static byte[] inverted(byte[] key) {
    byte[] inverted = new byte[key.length];
    for (int i = 0; i < key.length; i++) {
      inverted[i] = (byte) ~key[i];
    }
    return inverted;
  }
}
