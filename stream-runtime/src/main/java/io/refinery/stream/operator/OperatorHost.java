package io.refinery.stream.operator;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredMarks;
import io.refinery.contracts.stored.stream.StoredOperatorClock;
import io.refinery.contracts.stored.stream.StoredWatermarks;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.exchange.ShuffleMessage;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyStates;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.OperatorStore;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import io.refinery.stream.time.OperatorClock;
import io.refinery.stream.time.TimedStep;
import io.refinery.stream.time.WatermarkGenerator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the state and the time of all operators in one task, which it knows by their state ids
 * alone. It also gathers the marks of the task's own rows for the other tasks.
 */
public final class OperatorHost {
  private static final AvroCodec<StoredWatermarks> CODEC = new AvroCodec<>(StoredWatermarks.class);

  private final TaskContext flow;
  private final int partition;
  private final TaskState state;
  private final KeyStates values;
  private final Discards discards;
  private final NamedState store;
  private final WatermarkGenerator marks;
  private final Map<String, Hosted> operators = new HashMap<>();

  /**
   * A mark can follow an operator's end. Begun again by it, it would wait for the others in vain.
   */
  private final Set<String> ended;

  private StoredWatermarks saved;
  private long made;
  private long madeEnded;
  private long numbers;

  /** Hears of the held rows that an operator has dropped, or, as -1, has used after all. */
  public interface Discards {
    /** The source is null unless the row was all that was left of one of its records. */
    void add(String step, @Nullable String source, int rows);
  }

  /** An operator that has more than values here. */
  record Hosted(OperatorClock clock, OperatorStore store) {}

  public OperatorHost(
      TaskContext flow, int partition, TaskState state, KeyStates values, Discards discards) {
    this.discards = discards;
    this.flow = flow;
    this.partition = partition;
    this.state = state;
    this.values = values;
    store = state.of(StateName.WATERMARKS);
    byte[] stored = store.get(NamedState.FIRST);
    saved = stored == null ? StoredWatermarks.newBuilder().build() : CODEC.decode(stored);
    saved.getClocks().forEach((id, clock) -> host(id, new OperatorClock(clock, now())));
    marks = new WatermarkGenerator(saved);
    ended = new TreeSet<>(saved.getEnded());
    made = saved.getMade();
    madeEnded = saved.getMadeEnded();
    numbers = saved.getNumbers();
    state.onSave(position -> save());
  }

  /** A row of this task sets off for an operator. Gives it as it is to travel. */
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
    if (!flow.supervision().isEnding()) {
      ended.clear();
    }
    for (StoredMark mark : heard.getMarks()) {
      if (!ended.contains(mark.getStep())) {
        hosted(mark.getStep(), mark.getVersion()).clock.hearLast(heard.getPartition(), mark, now());
      }
    }
  }

  /** Hears of each record of this task as its last row ends. */
  public void ended(SourceRecord record) {
    madeEnded = record.isWindow() ? record.offset() : madeEnded;
  }

  /** Whether all records that were made before this one have ended. */
  public boolean endsNext(SourceRecord made) {
    return made.offset() == madeEnded + 1;
  }

  /** Whether time has to be looked after. */
  public boolean isTicking() {
    return marks.hasUnsent()
        || (!operators.isEmpty()
            && !operators.values().stream().allMatch(each -> each.clock.isAtRest()));
  }

  public boolean hasState() {
    return values.isUsed() || !operators.isEmpty();
  }

  /**
   * Whether more rows of this task's partition of a topic would only wait in an operator's state.
   */
  public boolean isAhead(String topic, PlanRunner newest) {
    for (TimedStep step : newest.timedSteps()) {
      Hosted operator = operators.get(step.stateId());
      for (int input = 0; operator != null && input < step.inputs().size(); input++) {
        long earlier = marks.reachedEarlier(step.stateId(), input, topic);
        if (operator.clock.isAhead(step, input, topic, earlier, now())) {
          return true;
        }
      }
    }
    return false;
  }

  public void close() {
    operators.values().forEach(operator -> operator.store.close());
  }

  Map<String, Hosted> operators() {
    return operators;
  }

  Hosted hosted(String stateId, int version) {
    Hosted operator = operators.get(stateId);
    if (operator != null) {
      return operator;
    }
    ended.remove(stateId);
    return host(stateId, new OperatorClock(version, now()));
  }

  /** Nothing is left of an operator that the flow no longer has. */
  void forget(String stateId) {
    operators.remove(stateId);
    marks.forget(stateId);
    if (flow.supervision().isEnding()) {
      ended.add(stateId);
    }
  }

  Discards discards() {
    return discards;
  }

  KeyStates values() {
    return values;
  }

  WatermarkGenerator marks() {
    return marks;
  }

  int partition() {
    return partition;
  }

  long now() {
    return flow.clock().millis();
  }

  /** How many records the operators have made here, which numbers them. */
  long made() {
    return made;
  }

  void addMade(int more) {
    made += more;
  }

  /** The number of the last of those that has come to its end. They end in their order. */
  long madeEnded() {
    return madeEnded;
  }

  long nextNumber() {
    return ++numbers;
  }

  private Hosted host(String stateId, OperatorClock clock) {
    Hosted operator =
        new Hosted(clock, new OperatorStore(state, stateId, flow.cache(), this::nextNumber));
    operators.put(stateId, operator);
    return operator;
  }

  private void save() {
    Map<String, StoredOperatorClock> clocks = new HashMap<>();
    operators.forEach(
        (stateId, operator) -> {
          operator.store.save();
          clocks.put(stateId, operator.clock.stored());
        });
    StoredWatermarks.Builder all =
        StoredWatermarks.newBuilder().setClocks(clocks).setMade(made).setMadeEnded(madeEnded);
    marks.save(all.setNumbers(numbers).setEnded(List.copyOf(ended)));
    StoredWatermarks now = all.build();
    if (!now.equals(saved)) {
      store.put(NamedState.FIRST, CODEC.encode(now));
      saved = now;
    }
  }
}
