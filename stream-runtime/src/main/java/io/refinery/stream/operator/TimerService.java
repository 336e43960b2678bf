package io.refinery.stream.operator;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.state.TimerQueue;
import io.refinery.stream.time.OperatorClock;
import io.refinery.stream.time.TimedStep;
import io.refinery.stream.version.KeyedStep;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves time on for a task's operators, and fires their timers a few at a time. It tells the
 * operators below how far each has come, and sees those that an edit has removed to their end.
 */
public final class TimerService {
  private static final int TIMERS_AT_ONCE = 2_000;

  /** A transaction that timed out among slow timers would begin with the same ones again. */
  private static final Duration LONGEST_FIRING = Duration.ofMillis(250);

  /** Fewer than are fired at once, so that firing keeps up with any load. */
  private static final int ROWS_BETWEEN_FIRINGS = TIMERS_AT_ONCE / 4;

  /** Long enough for rows of the version before an edit to have left every instance. */
  private static final Duration TAKEOVER = Duration.ofSeconds(2);

  private final Supervision supervision;
  private final OperatorHost host;
  private final PlanRunners runners;
  private final Way way;
  private final Map<String, Progress> progress = new HashMap<>();
  private int rowsSinceFiring;

  /** Where the rows that timers make go. */
  public interface Way {
    /** Works the rows out and sets them off, or says that the flow cannot go on now. */
    boolean setOff(Supplier<Emission> emission);

    /** Whether every row of this task has come to its end. */
    boolean isEmpty();
  }

  /** A time for the operators below, which holds once the records up to this number have ended. */
  private record Promise(long time, boolean isResting, long made) {}

  private static final class Progress {
    boolean lacksVersion;
    boolean isExpiring;
    boolean isClearing;
    boolean mayOwePromise = true;
    @Nullable Promise pending;
    @Nullable Promise given;
    @Nullable Long goneSince;
  }

  public TimerService(Supervision supervision, OperatorHost host, PlanRunners runners, Way way) {
    this.supervision = supervision;
    this.host = host;
    this.runners = runners;
    this.way = way;
  }

  public void tick() {
    host.operators().forEach(this::tick);
  }

  /** Has what is retained looked through, and finds the operators that the flow no longer has. */
  public void sweep() {
    host.operators()
        .forEach(
            (id, operator) -> {
              progressOf(id).isExpiring = true;
              noteWhetherGone(id, operator.clock());
            });
  }

  /** Whether a later tick has anything to take up. */
  public boolean isBehind() {
    return any(
        (own, operator) ->
            own.lacksVersion
                || own.goneSince != null
                || own.isClearing
                || (own.mayOwePromise && operator.clock().inputs() > 0)
                || hasTimersDue(operator));
  }

  /** Whether a tick may have news for the operators below. */
  public boolean mayOwePromise() {
    return any((own, operator) -> own.mayOwePromise && own.given != null);
  }

  public boolean isDue() {
    return any(
        (own, operator) ->
            own.isExpiring || own.isClearing || (!own.lacksVersion && hasTimersDue(operator)));
  }

  /** Hears that an operator has taken a row. */
  public void rowTaken() {
    if (++rowsSinceFiring >= ROWS_BETWEEN_FIRINGS) {
      fireSome();
    }
  }

  /** Does little enough for one transaction. */
  public void fireSome() {
    rowsSinceFiring = 0;
    for (String id : List.copyOf(host.operators().keySet())) {
      OperatorHost.Hosted operator = requireNonNull(host.operators().get(id));
      Progress own = progressOf(id);
      for (int input = 0; input < operator.clock().inputs() && !own.lacksVersion; input++) {
        fireSome(id, operator, input);
      }
      own.isExpiring = own.isExpiring && expireSome(id, operator);
      if (own.isClearing && !operator.store().clearSome(TIMERS_AT_ONCE)) {
        progress.remove(id);
        host.forget(id);
      }
    }
  }

  private void tick(String id, OperatorHost.Hosted operator) {
    OperatorClock clock = operator.clock();
    Progress own = progressOf(id);
    long caughtUpTo = supervision.caughtUpTo();
    noteWhetherGone(id, clock);
    boolean isGone = own.goneSince != null && caughtUpTo > own.goneSince + TAKEOVER.toMillis();
    own.lacksVersion = false;
    if (isGone
        && (clock.inputs() == 0
            || (clock.isAtRest() && !hasTimers(operator) && !clock.hasEnded()))) {
      own.isClearing = true;
      return;
    } else if ((own.goneSince != null && !isGone)
        || runners.newest().ready().number() < clock.version()) {
      return;
    }
    PlanRunner runner = runnerOf(id, clock);
    own.lacksVersion = runner == null;
    if (runner == null) {
      return;
    }
    boolean isDrained = supervision.isDrained();
    if (isGone || isDrained) {
      clock.end(
          above ->
              (isDrained || runners.newest().stepOf(above) == null)
                  && (host.operators().containsKey(above) || clock.hasHeard(above)));
    }
    TimedStep step = runner.timedStep(id);
    clock.tick(step, host.now(), supervision);
    own.mayOwePromise = step != null && !step.followers().isEmpty() && promise(step, operator, own);
    own.isClearing = clock.hasEnded() && !hasTimersDue(operator) && !own.mayOwePromise;
  }

  private void noteWhetherGone(String id, OperatorClock clock) {
    PlanRunner newest = runners.newest();
    Progress own = progressOf(id);
    if (newest.stepOf(id) != null) {
      own.goneSince = null;
      clock.seenIn(newest.ready().number());
    } else if (newest.ready().number() >= clock.version() && own.goneSince == null) {
      own.goneSince = host.now();
    }
  }

  /** Says whether a promise is still to be given. */
  private boolean promise(TimedStep step, OperatorHost.Hosted operator, Progress own) {
    boolean isDue = hasTimersDue(operator);
    long passed = passed(operator);
    boolean isExact = passed == Long.MIN_VALUE || passed == Long.MAX_VALUE;
    long time =
        isExact ? passed : Math.min(passed - step.time().delay(), operator.store().earliestHold());
    Promise now = new Promise(time, operator.clock().isResting() && !isDue, host.made());
    if (own.pending != null && !give(step, operator, own.pending, own)) {
      return true;
    }
    return (!now.equals(own.given) && !give(step, operator, now, own)) || isDue;
  }

  private boolean give(
      TimedStep step, OperatorHost.Hosted operator, Promise promise, Progress own) {
    boolean holds = host.madeEnded() >= promise.made || way.isEmpty();
    if (holds) {
      host.marks().promise(step, operator.clock().version(), promise.time, promise.isResting);
      own.given = promise;
    }
    own.pending = holds ? null : promise;
    return holds;
  }

  /** The time up to which all inputs have come, and had all their timers. */
  private static long passed(OperatorHost.Hosted operator) {
    long passed = Long.MAX_VALUE;
    for (int input = 0; input < operator.clock().inputs(); input++) {
      long watermark = operator.clock().watermark(input);
      TimerQueue timers = operator.store().timers(input);
      long fired = Math.max(timers.earliest(), Long.MIN_VALUE + 1) - 1;
      passed = Math.min(passed, timers.isDue(watermark) ? fired : watermark);
    }
    return passed;
  }

  private void fireSome(String id, OperatorHost.Hosted operator, int input) {
    TimerQueue timers = operator.store().timers(input);
    long upTo = operator.clock().due(input);
    List<TimerQueue.Entry> due = timers.due(upTo, TIMERS_AT_ONCE);
    if (due.isEmpty()) {
      return;
    }
    PlanRunner runner = runnerOf(id, operator.clock());
    progressOf(id).lacksVersion = runner == null;
    progressOf(id).mayOwePromise = true;
    long bytesRead = 0;
    long madeBefore = host.made();
    long began = System.nanoTime();
    for (int i = 0; runner != null && i < due.size(); i++) {
      TimerQueue.Entry timer = due.get(i);
      OperatorCall call =
          new OperatorCall(host, runner, requireNonNull(runner.stepOf(id)), timer.key());
      if (!way.setOff(() -> runners.fire(runner, call, input, timer))) {
        return;
      }
      bytesRead += call.bytesRead();
      if (bytesRead > Limits.WINDOW_VALUES_BYTES / 2
          || host.made() - madeBefore >= TIMERS_AT_ONCE
          || System.nanoTime() - began > LONGEST_FIRING.toNanos()) {
        return;
      }
    }
  }

  /** Says whether there may be more. */
  private boolean expireSome(String id, OperatorHost.Hosted operator) {
    KeyedStep step = runners.newest().stepOf(id);
    Duration retention = step == null ? null : step.action().retention();
    long passed = passed(operator);
    if (step == null || retention == null || passed == Long.MIN_VALUE) {
      return false;
    }
    long until = supervision.caughtUpTo() - TimeUnit.MILLISECONDS.convert(retention) - 1;
    List<TimerQueue.Entry> over = operator.store().expiries().due(until, TIMERS_AT_ONCE);
    for (TimerQueue.Entry retained : over) {
      OperatorCall call = new OperatorCall(host, runners.newest(), step, retained.key());
      call.expire(retained, passed);
      call.keep();
    }
    return !over.isEmpty();
  }

  /** The newest version that has the operator, or null while that is being made ready. */
  private @Nullable PlanRunner runnerOf(String id, OperatorClock clock) {
    PlanRunner newest = runners.newest();
    if (newest.ready().number() >= clock.version() && newest.stepOf(id) != null) {
      return newest;
    }
    try {
      return runners.of(clock.version());
    } catch (UnavailableException notYet) {
      return null;
    }
  }

  private boolean any(BiPredicate<Progress, OperatorHost.Hosted> test) {
    for (Map.Entry<String, OperatorHost.Hosted> each : host.operators().entrySet()) {
      if (test.test(progressOf(each.getKey()), each.getValue())) {
        return true;
      }
    }
    return false;
  }

  private Progress progressOf(String id) {
    return progress.computeIfAbsent(id, first -> new Progress());
  }

  private static boolean hasTimersDue(OperatorHost.Hosted operator) {
    for (int input = 0; input < operator.clock().inputs(); input++) {
      if (operator.store().timers(input).isDue(operator.clock().due(input))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasTimers(OperatorHost.Hosted operator) {
    return IntStream.range(0, operator.clock().inputs())
        .anyMatch(input -> operator.store().timers(input).isDue(Long.MAX_VALUE));
  }
}
