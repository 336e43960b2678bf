package io.refinery.service.stream.task;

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
import io.refinery.service.stream.format.Outage;
import io.refinery.service.stream.ledger.SourceRecord;
import io.refinery.service.stream.topic.Admission;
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
final class WindowCloser {
  private static final String REVISION = "refinery.revision";
  private static final int REMINDERS_AT_ONCE = 2_000;

  /** Long enough for rows of the version before an edit to have left every instance. */
  private static final Duration TAKEOVER = Duration.ofSeconds(2);

  private final FlowTopology flow;
  private final int partition;
  private final Windows windows;
  private final Refiners refiners;
  private final Predicate<Supplier<Refiner.Run>> way;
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
  WindowCloser(
      FlowTopology flow,
      int partition,
      Windows windows,
      Refiners refiners,
      Predicate<Supplier<Refiner.Run>> way) {
    this.flow = flow;
    this.partition = partition;
    this.windows = windows;
    this.refiners = refiners;
    this.way = way;
  }

  void tick() {
    Refiner newest = refiners.newest();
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
  void sweep() {
    windows.clocks().keySet().forEach(id -> closingOf(id).isExpiring = true);
  }

  /** Whether a later tick has reminders to take up again. */
  boolean isBehind() {
    return !closings.isEmpty()
        && closings.values().stream().anyMatch(closing -> closing.isDue || closing.lacksVersion);
  }

  boolean isDue() {
    return !closings.isEmpty()
        && (closings.values().stream().anyMatch(closing -> closing.isDue || closing.isExpiring)
            || windows.clocks().values().stream().anyMatch(WindowClock::isReopened));
  }

  /** Does little enough for one transaction. */
  void closeSome() {
    for (String id : List.copyOf(closings.keySet())) {
      Closing closing = requireNonNull(closings.get(id));
      WindowClock clock = requireNonNull(windows.clocks().get(id));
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
  private void expireSome(String id, Closing closing, WindowClock clock) {
    KeyedStep step = find(id, refiners.newest());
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

  private void closeSome(String id, Closing closing, WindowClock clock) {
    List<WindowStore.Reminder> due =
        windows.panes().due(id, closing.last, clock.due(), REMINDERS_AT_ONCE);
    if (due.isEmpty()) {
      closing.answeredUpTo = clock.due();
      closing.isDue = false;
      closing.isExpiring |= clock.hasClosedAll();
      return;
    }
    Refiner refiner = refinerOf(id, clock);
    closing.lacksVersion = refiner == null;
    if (refiner == null) {
      closing.isDue = false;
      return;
    }
    KeyedStep step = requireNonNull(find(id, refiner));
    long bytesRead = 0;
    for (WindowStore.Reminder reminder : due) {
      WindowStore.Changes changes = windows.panes().of(step, reminder.group().array());
      WindowAction.Result result =
          ((WindowAction) step.action()).look(reminder.slot(), clock.due(), changes);
      if (result != null
          && !isCountedAgain(result, refiner)
          && !way.test(() -> follow(refiner, step, result))) {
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
  private boolean isCountedAgain(WindowAction.Result window, Refiner own) {
    StoredReprocessing again = refiners.newest().ready().version().reprocessing();
    return again != null
        && again.getVersion() > own.ready().number()
        && window.row().toObject().get("window_start") instanceof Instant start
        && start.toEpochMilli() >= again.getSince();
  }

  /** The newest version that has the step, or null while that is being made ready. */
  private @Nullable Refiner refinerOf(String id, WindowClock clock) {
    Refiner newest = refiners.newest();
    if (newest.ready().number() >= clock.version() && find(id, newest) != null) {
      return newest;
    }
    try {
      return refiners.of(clock.version());
    } catch (Outage notYet) {
      return null;
    }
  }

  private Refiner.Run follow(Refiner refiner, KeyedStep step, WindowAction.Result result) {
    ByteSink value = new ByteSink(256);
    json.write(result.row(), value);

    SourceRecord record =
        SourceRecord.ofWindow(
            step.stage().id(),
            partition,
            windows.nextMade(),
            flow.clock().millis(),
            keyOf(result.group(), refiner),
            value.toArray());
    if (result.revision() != null) {
      record = record.with(Outputs.header(REVISION, String.valueOf(result.revision().number())));
    }
    long size = Admission.sizeOf(record.key(), record.value(), record.headers());
    if (size > Limits.TOPIC_RECORD_BYTES) {
      return refiner.start(record.withoutContents(size));
    }
    Refiner.Run run = refiner.follow(record, result);
    // No edit could mend a failure of a version that has been replaced.
    boolean replaced = refiner.ready().number() < refiners.newest().ready().number();
    return replaced ? run.withFailureAsReject() : run;
  }

  /** Targets take it for a key of the source, so it is in that format. Avro would need a schema. */
  private static byte @Nullable [] keyOf(@Nullable Object group, Refiner refiner) {
    KeyFormat format = refiner.ready().version().flow().source().keyFormat();
    if (group == null || format == KeyFormat.AVRO) {
      return null;
    }
    return (format == KeyFormat.JSON ? Json.write(group) : Values.text(group)).getBytes(UTF_8);
  }

  private static @Nullable KeyedStep find(String id, Refiner refiner) {
    KeyedStep step = refiner.windowed();
    return step != null && step.stateId().equals(id) ? step : null;
  }
}
