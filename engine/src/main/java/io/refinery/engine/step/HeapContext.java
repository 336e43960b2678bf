package io.refinery.engine.step;

import io.refinery.engine.row.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One key's state and timers on the heap, for input that has an end, where no row is late. */
public abstract class HeapContext implements OperatorContext, SlotState {
  private static final int BYTES_PER_ENTRY = 112;

  private final Operator operator;
  private final KeyState value = new HeldState(null);
  private final Map<String, SortedState> sorted = new HashMap<>(4);
  private final Map<Long, byte[]> slots = new HashMap<>(4);
  private final Map<Long, byte[]> aside = new HashMap<>(0);
  private final long[] watermarks = {Long.MIN_VALUE, Long.MIN_VALUE};
  private final NavigableSet<Timer> timers =
      new TreeSet<>(
          Comparator.comparingInt(Timer::input)
              .thenComparingLong(Timer::time)
              .thenComparingLong(Timer::tag));
  private long numbers;
  private long bytes;

  protected HeapContext(Operator operator) {
    this.operator = operator;
  }

  static Outcome tryAlone(Operator operator, Row row) {
    List<Row> made = new ArrayList<>();
    HeapContext context =
        new HeapContext(operator) {
          @Override
          public void emit(MadeRow each) {
            if (each.outcome() == Outcome.KEEP) {
              made.add(each.row());
            }
          }

          @Override
          public byte[] park(Row same) {
            return new byte[0];
          }

          @Override
          public Row restore(byte[] parked) {
            return row.copy();
          }

          @Override
          public long place() {
            return 0;
          }
        };
    Outcome outcome = operator.process(row, 0, context);
    context.advance(Long.MAX_VALUE, Long.MAX_VALUE);
    return outcome == Outcome.HELD ? new Outcome.Rows(made) : outcome;
  }

  /** Moves the two inputs' watermarks on, and fires the timers that they pass. */
  public final void advance(long first, long second) {
    watermarks[0] = first;
    watermarks[1] = second;
    for (Timer due = takeDue(); due != null; due = takeDue()) {
      operator.onTimer(due, this);
    }
  }

  /** Roughly the heap that the sorted states take. */
  public final long bytes() {
    return bytes;
  }

  private @Nullable Timer takeDue() {
    for (int input = 0; input < watermarks.length && !timers.isEmpty(); input++) {
      Timer next = timers.ceiling(new Timer(input, Long.MIN_VALUE, Long.MIN_VALUE));
      if (next != null && next.input() == input && next.time() <= watermarks[input]) {
        timers.remove(next);
        return next;
      }
    }
    return null;
  }

  @Override
  public KeyState value() {
    return value;
  }

  @Override
  public SortedState sorted(String name) {
    return sorted.computeIfAbsent(name, first -> new Entries());
  }

  @Override
  public SlotState slots() {
    return this;
  }

  @Override
  public byte @Nullable [] get(long slot) {
    return slots.get(slot);
  }

  @Override
  public void put(long slot, byte @Nullable [] changed) {
    slots.compute(slot, (same, before) -> changed);
  }

  @Override
  public long putAside(byte[] values) {
    aside.put(++numbers, values);
    return numbers;
  }

  @Override
  public byte[] aside(long number) {
    return Objects.requireNonNull(aside.get(number));
  }

  @Override
  public void dropAside(long number) {
    aside.remove(number);
  }

  @Override
  public StateReader reader() {
    return StateReader.ONLY;
  }

  @Override
  public long watermark(int input) {
    return watermarks[input];
  }

  @Override
  public boolean isPassedOver(int input, long time) {
    return false;
  }

  @Override
  public long flushedUpTo() {
    return Long.MIN_VALUE;
  }

  @Override
  public void setTimer(Timer timer) {
    timers.add(timer);
  }

  @Override
  public void hold(long time) {}

  @Override
  public void release() {}

  @Override
  public void retain(long time) {}

  @Override
  public void skipRetention(long time) {}

  @Override
  public long expiredUpTo() {
    return Long.MIN_VALUE;
  }

  @Override
  public long nextNumber() {
    return ++numbers;
  }

  @Override
  public boolean isReplay() {
    return false;
  }

  @Override
  public boolean isRememberedBelow() {
    return false;
  }

  private final class Entries implements SortedState {
    private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public byte @Nullable [] get(byte[] key) {
      return entries.get(key);
    }

    @Override
    public void put(byte[] key, byte @Nullable [] changed) {
      byte[] before = changed == null ? entries.remove(key) : entries.put(key, changed);
      bytes += sizeOf(key, changed) - sizeOf(key, before);
    }

    @Override
    public List<Entry> range(byte[] from, byte @Nullable [] before, int most) {
      List<Entry> found = new ArrayList<>();
      for (Map.Entry<byte[], byte[]> each : entries.tailMap(from, true).entrySet()) {
        if (found.size() == most
            || (before != null && Arrays.compareUnsigned(each.getKey(), before) >= 0)) {
          break;
        }
        found.add(new Entry(each.getKey(), each.getValue()));
      }
      return found;
    }

    private static long sizeOf(byte[] key, byte @Nullable [] value) {
      return value == null ? 0 : (long) BYTES_PER_ENTRY + key.length + value.length;
    }
  }
}
