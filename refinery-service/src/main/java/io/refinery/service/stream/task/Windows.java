package io.refinery.service.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredMarks;
import io.refinery.contracts.stored.stream.StoredWindowClock;
import io.refinery.contracts.stored.stream.StoredWindows;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Retention;
import io.refinery.engine.step.WindowAction;
import io.refinery.service.cluster.AvroCodec;
import io.refinery.service.stream.ledger.SourceRecord;
import io.refinery.service.stream.ledger.Trail;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * One task's part in windowed steps, which it knows by their state ids. It gathers the marks of its
 * source partition for the other tasks, and counts the rows whose groups fall to it.
 */
final class Windows {
  private static final AvroCodec<StoredWindows> CODEC = new AvroCodec<>(StoredWindows.class);
  private static final byte[] KEY = {'x'};
  private static final String LATE = "the row is late: its window has closed";
  private static final String FORGOTTEN =
      LATE + ", and is not kept any more, so it cannot be corrected; discard the row, or reprocess";
  private static final String COUNTED_BELOW =
      LATE
          + ", and a later step remembers it, so it cannot be corrected; discard the row, or reprocess";

  private final KeyValueStore<byte[], byte[]> store;
  private final FlowTopology flow;
  private final WindowStore panes;
  private final PartitionMarks marks;
  private final Map<String, WindowClock> clocks = new HashMap<>();
  private StoredWindows saved;
  private long made;

  /** What a row has come to at its windows. */
  record Count(KeyedStep step, Outcome outcome, boolean isLate, Runnable keeping)
      implements StateVisit {
    @Override
    public Trail addedTo(Trail trail) {
      return trail.after(visitKey(step), null);
    }

    @Override
    public void keep() {
      keeping.run();
    }
  }

  Windows(KeyValueStore<byte[], byte[]> store, FlowTopology flow) {
    this.store = store;
    this.flow = flow;
    byte[] stored = store.get(KEY);
    saved =
        stored == null
            ? new StoredWindows(Map.of(), List.of(), 0L, 0L, Map.of())
            : CODEC.decode(stored);
    saved.getClocks().forEach((step, clock) -> clocks.put(step, new WindowClock(clock)));
    marks = new PartitionMarks(saved);
    made = saved.getMade();
    panes = new WindowStore(store, saved.getPutAside(), flow.clock());
  }

  /** All that a replay needs to know is that the step has counted the row. */
  static byte[] visitKey(KeyedStep step) {
    return step.stateId().getBytes(UTF_8);
  }

  /** A row of this task's partition sets off for a keyed step. Gives it as it is to travel. */
  Shipment marked(Shipment shipment, Fate.Waiting row) {
    if (row.mark() == null) {
      return shipment;
    }
    Parcel parcel = shipment.parcel();
    Fate marked = row.with(marks.shipped(row.mark(), parcel.source()));
    return shipment.with(new Parcel(parcel.source(), parcel.version(), parcel.lastRow(), marked));
  }

  /** See {@link PartitionMarks#takeUnsent}. */
  List<StoredMark> takeUnsent() {
    return marks.takeUnsent();
  }

  void hear(StoredMarks heard) {
    for (StoredMark mark : heard.getMarks()) {
      clockOf(mark.getStep(), mark.getVersion()).hearLast(heard.getPartition(), mark);
    }
  }

  /**
   * Counts a row in. A late one is rejected, unless it is replayed and its windows can be
   * corrected, which they cannot if a keyed step below has taken them in.
   */
  Count count(
      KeyedStep step, SourceRecord source, Fate.Waiting waiting, Row row, boolean keyedBelow) {
    WindowAction action = (WindowAction) step.action();
    WindowClock clock = clockOf(step.stateId(), step.reader().version());
    clock.followSlowest(action, flow.source().partitions(), flow.clock().millis());
    WindowStore.Changes changes = panes.of(step, waiting.key());
    StoredMark mark = waiting.mark();
    long time = mark == null ? Long.MAX_VALUE : mark.getTime();
    boolean isLate =
        (time < clock.closed() && action.isLate(row, clock.closed(), changes))
            || (time < clock.flushed() && action.isInWritten(row, changes));
    long place = mark == null ? 0 : clock.place(source.partition(), time);
    String refusal = null;
    if (isLate && (!source.trail().isReplay() || keyedBelow)) {
      refusal = source.trail().isReplay() ? COUNTED_BELOW : LATE;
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
  boolean isTicking() {
    return marks.hasUnsent()
        || (!clocks.isEmpty() && !clocks.values().stream().allMatch(WindowClock::isAtRest));
  }

  Map<String, WindowClock> clocks() {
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

  void save() {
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

  private WindowClock clockOf(String step, int version) {
    WindowClock clock = clocks.get(step);
    if (clock == null) {
      clock = new WindowClock(version);
      clocks.put(step, clock);
    }
    return clock;
  }
}
