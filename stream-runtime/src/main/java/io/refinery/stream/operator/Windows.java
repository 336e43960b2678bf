package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredMarks;
import io.refinery.contracts.stored.stream.StoredWindowClock;
import io.refinery.contracts.stored.stream.StoredWindows;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Retention;
import io.refinery.engine.step.WindowAction;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.exchange.ShuffleMessage;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.StateVisit;
import io.refinery.stream.state.WindowStore;
import io.refinery.stream.time.WatermarkGenerator;
import io.refinery.stream.time.WatermarkTracker;
import io.refinery.stream.version.KeyedStep;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One task's part in windowed steps, which it knows by their state ids. It gathers the marks of its
 * source partition for the other tasks, and counts the rows whose groups fall to it.
 */
public final class Windows {
  private static final AvroCodec<StoredWindows> CODEC = new AvroCodec<>(StoredWindows.class);
  private static final byte[] KEY = {'x'};
  private static final String LATE = "the row is late: its window has closed";
  private static final String FORGOTTEN =
      LATE + ", and is not kept any more, so it cannot be corrected; discard the row, or reprocess";
  private static final String COUNTED_BELOW =
      LATE
          + ", and a later step remembers it, so it cannot be corrected; discard the row, or reprocess";

  private final KeyValueStore store;
  private final TaskContext flow;
  private final WindowStore panes;
  private final WatermarkGenerator marks;
  private final Map<String, WatermarkTracker> clocks = new HashMap<>();
  private StoredWindows saved;
  private long made;

  /** What a row has come to at its windows. */
  record Count(KeyedStep step, Outcome outcome, boolean isLate, Runnable keeping)
      implements StateVisit {
    @Override
    public ReplayContext addedTo(ReplayContext replayContext) {
      return replayContext.after(visitKey(step), null);
    }

    @Override
    public void keep() {
      keeping.run();
    }
  }

  public Windows(KeyValueStore store, TaskContext flow) {
    this.store = store;
    this.flow = flow;
    byte[] stored = store.get(KEY);
    saved =
        stored == null
            ? new StoredWindows(Map.of(), List.of(), 0L, 0L, Map.of())
            : CODEC.decode(stored);
    saved.getClocks().forEach((step, clock) -> clocks.put(step, new WatermarkTracker(clock)));
    marks = new WatermarkGenerator(saved);
    made = saved.getMade();
    panes = new WindowStore(store, saved.getPutAside(), flow.clock());
  }

  /** All that a replay needs to know is that the step has counted the row. */
  static byte[] visitKey(KeyedStep step) {
    return step.stateId().getBytes(UTF_8);
  }

  /** A row of this task's partition sets off for a keyed step. Gives it as it is to travel. */
  public ShuffleMessage marked(ShuffleMessage message, RowResult.Waiting row) {
    if (row.mark() == null) {
      return message;
    }
    InFlightRow inFlight = message.inFlight();
    RowResult marked = row.with(marks.shipped(row.mark(), inFlight.source()));
    return message.with(
        new InFlightRow(inFlight.source(), inFlight.version(), inFlight.lastRow(), marked));
  }

  /** See {@link WatermarkGenerator#takeUnsent}. */
  public List<StoredMark> takeUnsent() {
    return marks.takeUnsent();
  }

  public void hear(StoredMarks heard) {
    for (StoredMark mark : heard.getMarks()) {
      clockOf(mark.getStep(), mark.getVersion()).hearLast(heard.getPartition(), mark);
    }
  }

  /**
   * Counts a row in. A late one is rejected, unless it is replayed and its windows can be
   * corrected, which they cannot if a keyed step below has taken them in.
   */
  Count count(
      KeyedStep step, SourceRecord source, RowResult.Waiting waiting, Row row, boolean keyedBelow) {
    WindowAction action = (WindowAction) step.action();
    WatermarkTracker clock = clockOf(step.stateId(), step.reader().version());
    clock.followSlowest(action, flow.source().partitions(), flow.clock().millis());
    WindowStore.Changes changes = panes.of(step, waiting.key());
    StoredMark mark = waiting.mark();
    long time = mark == null ? Long.MAX_VALUE : mark.getTime();
    boolean isLate =
        (time < clock.closed() && action.isLate(row, clock.closed(), changes))
            || (time < clock.flushed() && action.isInWritten(row, changes));
    long place = mark == null ? 0 : clock.place(source.partition(), time);
    String refusal = null;
    if (isLate && (!source.replayContext().isReplay() || keyedBelow)) {
      refusal = source.replayContext().isReplay() ? COUNTED_BELOW : LATE;
    } else if (isLate && !action.canCorrect(row, clock.forgotten(), changes)) {
      refusal = FORGOTTEN;
    }
    Outcome added;
    if (refusal != null) {
      added = new Outcome.Rejected(action.timeColumn(), refusal);
    } else {
      added =
          isLate
              ? action.correct(row, place, clock.closed(), changes)
              : action.add(row, place, changes);
    }
    Outcome outcome = Objects.requireNonNullElse(Retention.excess(changes.largest()), added);
    return new Count(
        step,
        outcome,
        refusal != null,
        () -> {
          if (outcome == Outcome.KEEP) {
            changes.keep();
            clock.counted(time, isLate);
          }
          if (mark != null) {
            clock.hear(source.partition(), mark);
          }
        });
  }

  /** Whether time has to be looked after. */
  public boolean isTicking() {
    return marks.hasUnsent()
        || (!clocks.isEmpty() && !clocks.values().stream().allMatch(WatermarkTracker::isAtRest));
  }

  public Map<String, WatermarkTracker> clocks() {
    return clocks;
  }

  /** Nothing is left of a step that the flow no longer has. */
  void forget(String step) {
    clocks.remove(step);
    marks.forget(step);
  }

  WindowStore panes() {
    return panes;
  }

  /** Numbers the rows that this task's windows make. */
  long nextMade() {
    return ++made;
  }

  public void save() {
    panes.save();
    Map<String, StoredWindowClock> stored = new HashMap<>();
    clocks.forEach((step, clock) -> stored.put(step, clock.stored()));
    StoredWindows.Builder all = StoredWindows.newBuilder().setClocks(stored).setMade(made);
    marks.save(all.setPutAside(panes.putAside()));
    StoredWindows now = all.build();
    if (!now.equals(saved)) {
      store.put(KEY, CODEC.encode(now));
      saved = now;
    }
  }

  private WatermarkTracker clockOf(String step, int version) {
    WatermarkTracker clock = clocks.get(step);
    if (clock == null) {
      clock = new WatermarkTracker(version);
      clocks.put(step, clock);
    }
    return clock;
  }
}
