package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Retention;
import io.refinery.engine.step.SlotState;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.step.StateReader;
import io.refinery.engine.step.Timer;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyStates;
import io.refinery.stream.state.OperatorStore;
import io.refinery.stream.state.TimerQueue;
import io.refinery.stream.time.OperatorClock;
import io.refinery.stream.time.TimedStep;
import io.refinery.stream.version.KeyedStep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of an operator on a topic: for a row, a timer or an expiry. Nothing changes until it is
 * kept, so that a call which meets an outage, or fails the flow, leaves no trace.
 */
final class OperatorCall implements OperatorContext {
  private final OperatorHost host;
  private final PlanRunner runner;
  private final KeyedStep step;
  private final byte[] key;
  private final long now;
  private final List<MadeRecords.Made> made = new ArrayList<>(0);
  private final List<Discard> discarded = new ArrayList<>(0);

  /** The records of the rows that the operator has in hand. */
  private @Nullable IdentityHashMap<Origin, SourceRecord> records;

  private @Nullable Arrival arrival;
  private KeyStates.@Nullable Visit value;
  private OperatorStore.@Nullable Changes changes;
  private OperatorHost.@Nullable Hosted hosted;
  private boolean isHeld;
  private boolean isRefused;
  private long place;

  private record Discard(@Nullable String source, int rows) {}

  private record Arrival(SourceRecord source, RowResult.Waiting waiting, Row row) {}

  OperatorCall(OperatorHost host, PlanRunner runner, KeyedStep step, byte[] key) {
    this.host = host;
    this.runner = runner;
    this.step = step;
    this.key = key;
    now = host.now();
  }

  /** A replayed row that the operator has taken in before is not taken again. */
  Outcome process(SourceRecord source, RowResult.Waiting waiting, Row row) {
    if (source.replayContext().isReplay()
        && source.replayContext().recall(visitKey(waiting)) != null) {
      return Outcome.HELD;
    }
    arrival = new Arrival(source, waiting, row);
    TimedStep timed = runner.timedStep(step.stateId());
    if (timed != null) {
      clock().advance(timed, now);
      place = waiting.mark() == null ? 0 : clock().place(source.partition(), waiting.mark());
    }
    Outcome outcome = step.action().process(row, waiting.input(), this);
    Outcome excess = excess();
    isRefused = excess != null;
    isHeld = excess == null && outcome == Outcome.HELD && !step.action().takesRowsAgain();
    if (isRefused) {
      made.clear();
      discarded.clear();
    }
    return excess == null ? outcome : excess;
  }

  void fire(int input, TimerQueue.Entry timer) {
    changes().remove(hosted().store().timers(input), timer);
    step.action().onTimer(new Timer(input, timer.time(), timer.tag()), this);
  }

  /** What the watermark has not passed yet is retained anew. */
  void expire(TimerQueue.Entry retained, long passed) {
    changes().remove(hosted().store().expiries(), retained);
    if (retained.tag() > passed) {
      retain(retained.tag());
    } else if (step.action().onExpiry(retained.tag(), this)) {
      clock().expire(retained.tag());
    }
  }

  KeyedStep step() {
    return step;
  }

  List<MadeRecords.Made> made() {
    return made;
  }

  long bytesRead() {
    return changes == null ? 0 : changes.bytesRead();
  }

  /** What a replay of the row must know of this call, added to what it knows. */
  ReplayContext addedTo(ReplayContext before) {
    if (isHeld && arrival != null) {
      return before.after(visitKey(arrival.waiting), null);
    }
    return value == null ? before : value.addedTo(before);
  }

  void keep() {
    if (value != null && !isRefused) {
      value.keep();
    }
    if (changes != null && !isRefused) {
      changes.keep();
    }
    host.addMade(made.size());
    for (Discard each : discarded) {
      host.discards().add(PlanRunner.shortened(step.stage().id()), each.source, each.rows);
    }
    StoredMark mark = arrival == null ? null : arrival.waiting.mark();
    if (arrival != null && mark != null) {
      boolean wasTaken = changes != null && !isRefused && isHeld;
      clock().hearRow(arrival.source.partition(), mark, wasTaken, now);
    }
  }

  @Override
  public KeyState value() {
    if (value == null) {
      Instant time =
          arrival == null ? null : step.action().time(arrival.row, arrival.waiting.input());
      ReplayContext replay = arrival == null ? ReplayContext.NONE : arrival.source.replayContext();
      value = host.values().visit(step, key, time, replay);
    }
    return value;
  }

  @Override
  public SortedState sorted(String name) {
    return changes().sorted(name);
  }

  @Override
  public SlotState slots() {
    return changes();
  }

  @Override
  public StateReader reader() {
    return step.reader();
  }

  @Override
  public long watermark(int input) {
    return clock().watermark(input);
  }

  @Override
  public boolean isPassedOver(int input, long time) {
    return clock().isPassedOver(input, time);
  }

  @Override
  public long flushedUpTo() {
    return arrival == null ? clock().flushing() : clock().flushed();
  }

  @Override
  public void setTimer(Timer timer) {
    changes().add(hosted().store().timers(timer.input()), timer.time(), timer.tag());
  }

  @Override
  public void hold(long time) {
    changes().hold(time);
  }

  @Override
  public void release() {
    changes().hold(null);
  }

  @Override
  public void retain(long time) {
    changes().add(hosted().store().expiries(), now, time);
  }

  @Override
  public void skipRetention(long time) {
    clock().expire(time);
  }

  @Override
  public long expiredUpTo() {
    return clock().expired();
  }

  @Override
  public void emit(MadeRow row) {
    SourceRecord from = records().get(row.row().origin());
    long number = host.made() + made.size() + 1;
    made.add(runner.madeRecords().make(step, row, from, host.partition(), number, now));
  }

  @Override
  public byte[] park(Row row) {
    Arrival own = requireNonNull(arrival);
    return runner.madeRecords().park(row, own.source, own.waiting.alone());
  }

  @Override
  public void discard(byte[] parked) {
    discarded.add(new Discard(MadeRecords.sourceCounting(parked), 1));
  }

  @Override
  public void reclaim(byte[] parked) {
    discarded.add(new Discard(MadeRecords.sourceCounting(parked), -1));
  }

  @Override
  public Row restore(byte[] parked) {
    return runner.madeRecords().restore(parked, records());
  }

  @Override
  public long place() {
    return place;
  }

  @Override
  public long nextNumber() {
    return host.nextNumber();
  }

  @Override
  public boolean isReplay() {
    return arrival != null && arrival.source.replayContext().isReplay();
  }

  @Override
  public boolean isRememberedBelow() {
    return runner.isRememberedBelow(step);
  }

  private @Nullable Outcome excess() {
    if (changes != null && changes.largestEntry() > runner.mostBytes()) {
      return new Outcome.Rejected(
          null,
          "the row would take %d bytes while the step holds it, and the limit is %d"
              .formatted(changes.largestEntry(), runner.mostBytes()));
    }
    return changes == null ? null : Retention.excess(changes.largestSlot());
  }

  private byte[] visitKey(RowResult.Waiting waiting) {
    return (step.stateId() + (waiting.input() == 0 ? "" : "/" + waiting.input())).getBytes(UTF_8);
  }

  private IdentityHashMap<Origin, SourceRecord> records() {
    if (records == null) {
      records = new IdentityHashMap<>(4);
      if (arrival != null) {
        records.put(arrival.row.origin(), arrival.source);
      }
    }
    return records;
  }

  private OperatorStore.Changes changes() {
    if (changes == null) {
      changes = hosted().store().change(key);
      clock().seenIn(step.reader().version());
    }
    return changes;
  }

  private OperatorClock clock() {
    return hosted().clock();
  }

  private OperatorHost.Hosted hosted() {
    if (hosted == null) {
      hosted = host.hosted(step.stateId(), step.reader().version());
    }
    return hosted;
  }
}
