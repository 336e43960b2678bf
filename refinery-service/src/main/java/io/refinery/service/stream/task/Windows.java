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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * One task's part in windowed steps, which it knows by their state ids. It gathers the marks of its
 * source partition for the other tasks, and counts the rows whose groups fall to it.
 */
final class Windows {
  private static final AvroCodec<StoredWindows> CODEC = new AvroCodec<>(StoredWindows.class);
  private static final byte[] KEY = {'x'};

  private final KeyValueStore<byte[], byte[]> store;
  private final FlowTopology flow;
  private final WindowStore panes;
  private final Map<String, WindowClock> clocks = new HashMap<>();
  private final Map<String, StoredMark> unsent = new HashMap<>();
  private StoredWindows saved;
  private long made;

  /** What a row has come to at its windows. */
  record Count(KeyedStep step, Outcome outcome, boolean isLate, Runnable keeping)
      implements StateVisit {
    @Override
    public byte[] key() {
      return visitKey(step);
    }

    @Override
    public byte @Nullable [] found() {
      return null;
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
    saved = stored == null ? new StoredWindows(Map.of(), List.of(), 0L, 0L) : CODEC.decode(stored);
    saved.getClocks().forEach((step, clock) -> clocks.put(step, new WindowClock(clock)));
    saved.getUnsent().forEach(mark -> unsent.put(mark.getStep(), mark));
    made = saved.getMade();
    panes = new WindowStore(store, saved.getPutAside());
  }

  /** All that a replay needs to know is that the step has counted the row. */
  static byte[] visitKey(KeyedStep step) {
    return step.stateId().getBytes(UTF_8);
  }

  /** A row of this task's partition has set off for its windows. */
  void shipped(StoredMark mark) {
    unsent.merge(
        mark.getStep(),
        mark,
        (one, other) ->
            new StoredMark(
                one.getStep(),
                Math.max(one.getVersion(), other.getVersion()),
                Math.max(one.getTime(), other.getTime())));
  }

  /** The marks of the rows since the last call. They must follow those rows to every task. */
  List<StoredMark> takeUnsent() {
    List<StoredMark> marks = List.copyOf(unsent.values());
    unsent.clear();
    return marks;
  }

  void hear(StoredMarks heard) {
    heard.getMarks().forEach(mark -> hear(heard.getPartition(), mark));
  }

  private void hear(int partition, StoredMark mark) {
    clockOf(mark.getStep()).hear(partition, mark.getTime(), mark.getVersion());
  }

  Count count(KeyedStep step, int partition, Fate.Waiting waiting, Row row) {
    WindowAction action = (WindowAction) step.action();
    WindowClock clock = clockOf(step.stateId());
    clock.followSlowest(action, flow.source().partitions(), flow.clock().millis());
    WindowStore.Changes changes = panes.of(step.stateId(), waiting.key());
    StoredMark mark = waiting.mark();
    boolean mayBeLate = mark != null && mark.getTime() < clock.closed();
    Outcome late = mayBeLate ? action.lateness(row, clock.closed(), changes) : null;
    long place = mark == null ? 0 : clock.place(partition, mark.getTime());
    Outcome added = late == null ? action.add(row, place, changes) : late;
    Outcome outcome = Objects.requireNonNullElse(Retention.excess(changes.largest()), added);
    return new Count(
        step,
        outcome,
        late != null,
        () -> {
          if (outcome == Outcome.KEEP) {
            changes.keep();
          }
          if (mark != null) {
            hear(partition, mark);
          }
        });
  }

  /** Whether time has to be looked after. */
  boolean isTicking() {
    return !unsent.isEmpty()
        || (!clocks.isEmpty() && !clocks.values().stream().allMatch(WindowClock::isAtRest));
  }

  Map<String, WindowClock> clocks() {
    return clocks;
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
    StoredWindows now =
        new StoredWindows(stored, List.copyOf(unsent.values()), made, panes.putAside());
    if (!now.equals(saved)) {
      store.put(KEY, CODEC.encode(now));
      saved = now;
    }
  }

  private WindowClock clockOf(String step) {
    return clocks.computeIfAbsent(step, id -> new WindowClock());
  }
}
