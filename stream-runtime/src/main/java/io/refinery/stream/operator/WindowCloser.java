package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.step.WindowAction;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.format.UnavailableException;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.state.WindowStore;
import io.refinery.stream.time.WatermarkTracker;
import io.refinery.stream.version.KeyedStep;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Moves time on for a task's windows, and sends the rows of closed ones on, a few at a time. */
public final class WindowCloser {
  private static final String REVISION = "refinery.revision";
  private static final int REMINDERS_AT_ONCE = 2_000;

  /** Long enough for rows of the version before an edit to have left every instance. */
  private static final Duration TAKEOVER = Duration.ofSeconds(2);

  private final TaskContext flow;
  private final int partition;
  private final Windows windows;
  private final PlanRunners runners;
  private final Predicate<Supplier<PlanRunner.Run>> way;
  private final JsonRowWriter json = new JsonRowWriter();
  private final Map<String, Closing> closings = new HashMap<>();

  /** How far a step's reminders have been answered, and since when the flow has lacked the step. */
  private static final class Closing {
    long answeredUpTo = Long.MIN_VALUE;
    boolean isDue;
    boolean lacksVersion;
    boolean isExpiring;
    WindowStore.@Nullable Reminder last;
    WindowStore.@Nullable Reminder lastExpired;
    @Nullable Long goneSince;
  }

  /** The way works a row out and sets it off, or says that the flow cannot go on now. */
  public WindowCloser(
      TaskContext flow,
      int partition,
      Windows windows,
      PlanRunners runners,
      Predicate<Supplier<PlanRunner.Run>> way) {
    this.flow = flow;
    this.partition = partition;
    this.windows = windows;
    this.runners = runners;
    this.way = way;
  }

  public void tick() {
    PlanRunner newest = runners.newest();
    int version = newest.ready().number();
    long now = flow.clock().millis();
    long caughtUpTo = flow.supervision().caughtUpTo();
    windows
        .clocks()
        .forEach(
            (id, clock) -> {
              Closing closing = closingOf(id);
              KeyedStep step = find(id, newest);
              if (version >= clock.version() && step != null) {
                closing.goneSince = null;
                WindowAction action = (WindowAction) step.action();
                clock.tick(action, version, flow.source().partitions(), now, caughtUpTo);
              } else if (version >= clock.version() && closing.goneSince == null) {
                closing.goneSince = now;
              }
              if (closing.goneSince != null
                  && caughtUpTo > closing.goneSince + TAKEOVER.toMillis()) {
                clock.closeAll();
              }
              closing.isDue = closing.answeredUpTo < clock.due();
            });
  }

  /** Has the written windows looked through for those whose retention is over. */
  public void sweep() {
    windows.clocks().keySet().forEach(id -> closingOf(id).isExpiring = true);
  }

  /** Whether a later tick has reminders to take up again. */
  public boolean isBehind() {
    return !closings.isEmpty()
        && closings.values().stream().anyMatch(closing -> closing.isDue || closing.lacksVersion);
  }

  public boolean isDue() {
    return !closings.isEmpty()
        && (closings.values().stream().anyMatch(closing -> closing.isDue || closing.isExpiring)
            || windows.clocks().values().stream().anyMatch(WatermarkTracker::isReopened));
  }

  /** Does little enough for one transaction. */
  public void closeSome() {
    for (String id : List.copyOf(closings.keySet())) {
      Closing closing = requireNonNull(closings.get(id));
      WatermarkTracker clock = requireNonNull(windows.clocks().get(id));
      if (clock.takeReopened()) {
        closing.last = null;
        closing.answeredUpTo = Long.MIN_VALUE;
        closing.isDue = true;
      }
      if (closing.isDue) {
        closeSome(id, closing, clock);
      }
      if (closing.isExpiring) {
        expireSome(id, closing, clock);
      }
    }
  }

  private Closing closingOf(String id) {
    return closings.computeIfAbsent(id, step -> new Closing());
  }

  /** A window is kept while a correction of it may be due, or a row could still come in time. */
  private void expireSome(String id, Closing closing, WatermarkTracker clock) {
    KeyedStep step = find(id, runners.newest());
    long until = Long.MIN_VALUE;
    if (clock.hasClosedAll()) {
      until = Long.MAX_VALUE;
    } else if (step != null) {
      Duration retention = ((WindowAction) step.action()).correctable();
      until = flow.supervision().caughtUpTo() - TimeUnit.MILLISECONDS.convert(retention) - 1;
    }
    List<WindowStore.Reminder> over =
        windows.panes().writtenBy(id, closing.lastExpired, until, REMINDERS_AT_ONCE);
    closing.isExpiring = !over.isEmpty() && closing.answeredUpTo > Long.MIN_VALUE;
    for (int i = 0; closing.isExpiring && i < over.size(); i++) {
      WindowStore.Reminder window = over.get(i);
      WindowStore.Changes changes = windows.panes().of(id, window);
      changes.dismiss(window);
      if (window.slot() > Math.min(closing.answeredUpTo, clock.closed())) {
        changes.keepAnew(window.slot());
      } else if (changes.forget(window.slot())) {
        clock.forget(window.slot());
      }
      changes.keep();
      closing.lastExpired = window;
    }
    if (over.isEmpty() && closing.answeredUpTo == Long.MAX_VALUE) {
      closings.remove(id);
      windows.forget(id);
    }
  }

  private void closeSome(String id, Closing closing, WatermarkTracker clock) {
    List<WindowStore.Reminder> due =
        windows.panes().due(id, closing.last, clock.due(), REMINDERS_AT_ONCE);
    if (due.isEmpty()) {
      closing.answeredUpTo = clock.due();
      closing.isDue = false;
      closing.isExpiring |= clock.hasClosedAll();
      return;
    }
    PlanRunner runner = refinerOf(id, clock);
    closing.lacksVersion = runner == null;
    if (runner == null) {
      closing.isDue = false;
      return;
    }
    KeyedStep step = requireNonNull(find(id, runner));
    long bytesRead = 0;
    for (WindowStore.Reminder reminder : due) {
      WindowStore.Changes changes = windows.panes().of(step, reminder.group().array());
      WindowAction.Result result =
          ((WindowAction) step.action()).look(reminder.slot(), clock.due(), changes);
      if (result != null
          && !isCountedAgain(result, runner)
          && !way.test(() -> follow(runner, step, result))) {
        return;
      }
      changes.dismiss(reminder);
      changes.keep();
      closing.last = reminder;
      bytesRead += changes.bytesRead();
      if (bytesRead > Limits.WINDOW_VALUES_BYTES / 2) {
        return;
      }
    }
  }

  /**
   * What an older version had of such a window would come after its whole total, and replace it.
   */
  private boolean isCountedAgain(WindowAction.Result window, PlanRunner own) {
    StoredReprocessing again = runners.newest().ready().version().reprocessing();
    return again != null
        && again.getVersion() > own.ready().number()
        && window.row().toObject().get("window_start") instanceof Instant start
        && start.toEpochMilli() >= again.getSince();
  }

  /** The newest version that has the step, or null while that is being made ready. */
  private @Nullable PlanRunner refinerOf(String id, WatermarkTracker clock) {
    PlanRunner newest = runners.newest();
    if (newest.ready().number() >= clock.version() && find(id, newest) != null) {
      return newest;
    }
    try {
      return runners.of(clock.version());
    } catch (UnavailableException notYet) {
      return null;
    }
  }

  private PlanRunner.Run follow(PlanRunner runner, KeyedStep step, WindowAction.Result result) {
    ByteSink value = new ByteSink(256);
    json.write(result.row(), value);

    SourceRecord record =
        SourceRecord.ofWindow(
            step.stage().id(),
            partition,
            windows.nextMade(),
            flow.clock().millis(),
            keyOf(result.group(), runner),
            value.toArray());
    if (result.revision() != null) {
      record = record.with(Header.of(REVISION, String.valueOf(result.revision().number())));
    }
    long size = TopicConstraints.sizeOf(record.key(), record.value(), record.headers());
    if (size > Limits.TOPIC_RECORD_BYTES) {
      return runner.start(record.withoutContents(size));
    }
    PlanRunner.Run run = runner.follow(record, result);
    // No edit could mend a failure of a version that has been replaced.
    boolean replaced = runner.ready().number() < runners.newest().ready().number();
    return replaced ? run.withFailureAsReject() : run;
  }

  /** Targets take it for a key of the source, so it is in that format. Avro would need a schema. */
  private static byte @Nullable [] keyOf(@Nullable Object group, PlanRunner runner) {
    KeyFormat format = runner.ready().version().flow().source().keyFormat();
    if (group == null || format == KeyFormat.AVRO) {
      return null;
    }
    return (format == KeyFormat.JSON ? Json.write(group) : Values.text(group)).getBytes(UTF_8);
  }

  private static @Nullable KeyedStep find(String id, PlanRunner runner) {
    KeyedStep step = runner.windowed();
    return step != null && step.stateId().equals(id) ? step : null;
  }
}
