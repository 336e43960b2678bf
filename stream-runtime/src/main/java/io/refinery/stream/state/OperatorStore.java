package io.refinery.stream.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.engine.step.SlotState;
import io.refinery.engine.step.SortedState;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.OrderKey;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** What one operator keeps in one task until it removes it: slots, sorted entries and timers. */
public final class OperatorStore {
  private static final int UNSAVED_BYTES = 2 * 1024 * 1024;
  private static final int ENTRY_OVERHEAD = 100;
  private static final int HOLD_BY_TIME = 0;
  private static final int HOLD_BY_KEY = 1;
  private static final List<StateName> OWN =
      List.of(
          StateName.OPERATOR_SLOTS,
          StateName.OPERATOR_BLOBS,
          StateName.OPERATOR_SORTED,
          StateName.EXPIRY_TIMERS,
          StateName.WATERMARK_HOLDS);

  private final byte[] step;
  private final Map<StateName, NamedState> states = new EnumMap<>(StateName.class);
  private final List<TimerQueue> timers;
  private final TimerQueue expiries;
  private final StateCache slots;
  private final StateCache sorted;

  /** A busy slot changes many times in a transaction, and goes to the store once. */
  private final Map<Bytes, byte[]> unsavedSlots = new HashMap<>();

  private long unsavedBytes;

  /** Most operators never hold, and a search that finds nothing walks over deleted entries. */
  private boolean mayHold = true;

  private final Map<StateName, byte[]> clearedUpTo = new EnumMap<>(StateName.class);

  public OperatorStore(TaskState state, String stateId, CacheBudget budget) {
    step = stateId.getBytes(UTF_8);
    OWN.forEach(name -> states.put(name, state.of(name)));
    timers =
        List.of(
            new TimerQueue(state.of(StateName.TIMERS), step),
            new TimerQueue(state.of(StateName.SECOND_INPUT_TIMERS), step));
    expiries = new TimerQueue(stateOf(StateName.EXPIRY_TIMERS), step);
    slots = new StateCache(stateOf(StateName.OPERATOR_SLOTS), step, successor(step), budget);
    sorted = new StateCache(stateOf(StateName.OPERATOR_SORTED), step, successor(step), budget);
  }

  public TimerQueue timers(int input) {
    return timers.get(input);
  }

  /** Their times are those of the clock when something was retained, and their tags its own. */
  public TimerQueue expiries() {
    return expiries;
  }

  /** The earliest time at which a key holds the watermark. */
  public long earliestHold() {
    if (!mayHold) {
      return Long.MAX_VALUE;
    }
    byte[] byTime = keyOf().put(HOLD_BY_TIME).toArray();
    try (KeyValueIterator holds =
        stateOf(StateName.WATERMARK_HOLDS).range(byTime, keyOf().put(HOLD_BY_KEY).toArray())) {
      byte[] first = holds.hasNext() ? holds.peekNextKey() : null;
      if (first == null || first[step.length] != HOLD_BY_TIME) {
        mayHold = false;
        return Long.MAX_VALUE;
      }
      return ByteBuffer.wrap(first).getLong(byTime.length) ^ Long.MIN_VALUE;
    }
  }

  /** The numbers are for what is put aside. */
  public Changes change(byte[] key, LongSupplier numbers) {
    return new Changes(key, numbers);
  }

  /** Removes up to so many entries of an operator that has ended, and says whether any are left. */
  public boolean clearSome(int most) {
    save();
    close();
    expiries.clear();
    int left = most;
    for (StateName name : OWN) {
      try (KeyValueIterator entries =
          stateOf(name).range(clearedUpTo.getOrDefault(name, step), successor(step))) {
        for (; left > 0 && entries.hasNext(); left--) {
          clearedUpTo.put(name, entries.peekNextKey());
          stateOf(name).put(entries.next().key(), null);
        }
      }
    }
    return left == 0;
  }

  public void save() {
    saveSlots();
    slots.save();
    sorted.save();
    timers.forEach(TimerQueue::save);
    expiries.save();
  }

  /** Gives back its share of the heap. */
  public void close() {
    slots.close();
    sorted.close();
  }

  private void saveSlots() {
    unsavedSlots.forEach((key, slot) -> slots.put(key.array(), slot));
    unsavedSlots.clear();
    unsavedBytes = 0;
  }

  /** One use of a key's state. Nothing changes in the store until it is kept. */
  public final class Changes implements SlotState {
    private final byte[] key;
    private final LongSupplier numbers;
    private final Map<StateName, NavigableMap<Bytes, byte @Nullable []>> changed =
        new EnumMap<>(StateName.class);
    private final List<Runnable> ofTimers = new ArrayList<>(1);
    private long largestSlot;
    private long largestEntry;
    private long bytesRead;

    private Changes(byte[] key, LongSupplier numbers) {
      this.key = key;
      this.numbers = numbers;
    }

    @Override
    public byte @Nullable [] get(long slot) {
      return read(StateName.OPERATOR_SLOTS, keyOf(slot).put(key).toArray());
    }

    @Override
    public void put(long slot, byte @Nullable [] value) {
      write(StateName.OPERATOR_SLOTS, keyOf(slot).put(key).toArray(), value);
      largestSlot = Math.max(largestSlot, value == null ? 0 : (long) key.length + value.length);
    }

    @Override
    public long putAside(byte[] values) {
      long number = numbers.getAsLong();
      write(StateName.OPERATOR_BLOBS, keyOf(number).toArray(), values);
      return number;
    }

    @Override
    public byte[] aside(long number) {
      return requireNonNull(read(StateName.OPERATOR_BLOBS, keyOf(number).toArray()));
    }

    @Override
    public void dropAside(long number) {
      write(StateName.OPERATOR_BLOBS, keyOf(number).toArray(), null);
    }

    /**
     * A hash of the key comes first. RocksDB's search walks over deleted entries up to the next
     * live one, and keys that rise, such as ids, would leave all deleted ones in one long run.
     */
    public SortedState sorted(String name) {
      CRC32C hash = new CRC32C();
      hash.update(key);
      ByteSink prefix = keyOf(hash.getValue() << Integer.SIZE | key.length).put(key);
      return new Sorted(prefix.put(OrderKey.of(name.hashCode())).toArray());
    }

    public void add(TimerQueue to, long time, long tag) {
      ofTimers.add(() -> to.add(new TimerQueue.Entry(time, tag, key)));
    }

    public void remove(TimerQueue from, TimerQueue.Entry timer) {
      ofTimers.add(() -> from.remove(timer));
    }

    /** Null ends the key's hold. */
    public void hold(@Nullable Long time) {
      byte[] own = keyOf().put(HOLD_BY_KEY).put(key).toArray();
      byte[] before = read(StateName.WATERMARK_HOLDS, own);
      byte[] now = time == null ? null : OrderKey.of(time);
      if (!Arrays.equals(before, now)) {
        write(StateName.WATERMARK_HOLDS, own, now);
        if (before != null) {
          write(StateName.WATERMARK_HOLDS, holdAt(before), null);
        }
        if (now != null) {
          write(StateName.WATERMARK_HOLDS, holdAt(now), new byte[0]);
        }
      }
    }

    public long largestSlot() {
      return largestSlot;
    }

    public long largestEntry() {
      return largestEntry;
    }

    public long bytesRead() {
      return bytesRead;
    }

    public void keep() {
      changed.forEach((name, entries) -> entries.forEach((at, value) -> store(name, at, value)));
      ofTimers.forEach(Runnable::run);
      if (unsavedBytes > UNSAVED_BYTES) {
        saveSlots();
      }
    }

    private byte[] holdAt(byte[] time) {
      return keyOf().put(HOLD_BY_TIME).put(time).put(key).toArray();
    }

    private void write(StateName name, byte[] at, byte @Nullable [] value) {
      changed.computeIfAbsent(name, first -> new TreeMap<>()).put(new Bytes(at), value);
    }

    private byte @Nullable [] read(StateName name, byte[] at) {
      Bytes wanted = new Bytes(at);
      byte[] value;
      Map<Bytes, byte @Nullable []> own = changed.get(name);
      if (own != null && own.containsKey(wanted)) {
        value = own.get(wanted);
      } else if (name == StateName.OPERATOR_SLOTS) {
        value = unsavedSlots.get(wanted);
        value = value == null ? slots.get(at) : value;
      } else {
        value = name == StateName.OPERATOR_SORTED ? sorted.get(at) : stateOf(name).get(at);
      }
      bytesRead += value == null ? 0 : value.length;
      return value;
    }

    private final class Sorted implements SortedState {
      private final byte[] prefix;

      Sorted(byte[] prefix) {
        this.prefix = prefix;
      }

      @Override
      public byte @Nullable [] get(byte[] own) {
        return read(StateName.OPERATOR_SORTED, prefixed(own));
      }

      @Override
      public void put(byte[] own, byte @Nullable [] value) {
        write(StateName.OPERATOR_SORTED, prefixed(own), value);
        largestEntry = Math.max(largestEntry, value == null ? 0 : (long) own.length + value.length);
      }

      @Override
      public List<Entry> range(byte[] from, byte @Nullable [] before, int most) {
        Bytes first = new Bytes(prefixed(from));
        Bytes end = new Bytes(before == null ? successor(prefix) : prefixed(before));
        if (first.compareTo(end) >= 0) {
          return List.of();
        }
        NavigableMap<Bytes, byte @Nullable []> all = changed.get(StateName.OPERATOR_SORTED);
        Map<Bytes, byte @Nullable []> own = all == null ? Map.of() : all.subMap(first, end);
        List<KeyValue> found = sorted.range(first.array(), end.array(), (long) most + own.size());
        found.forEach(entry -> bytesRead += entry.value().length);
        if (!own.isEmpty()) {
          Map<Bytes, byte[]> merged = new TreeMap<>();
          found.forEach(entry -> merged.put(new Bytes(entry.key()), entry.value()));
          own.forEach((at, value) -> merged.compute(at, (same, stored) -> value));
          found.clear();
          merged.forEach((at, value) -> found.add(new KeyValue(at.array(), value)));
        }
        List<Entry> entries = new ArrayList<>(found.size());
        for (KeyValue entry : found.subList(0, Math.min(most, found.size()))) {
          byte[] whole = entry.key();
          entries.add(
              new Entry(Arrays.copyOfRange(whole, prefix.length, whole.length), entry.value()));
        }
        return entries;
      }

      private byte[] prefixed(byte[] own) {
        return new ByteSink(prefix.length + own.length).put(prefix).put(own).toArray();
      }
    }
  }

  private void store(StateName name, Bytes key, byte @Nullable [] value) {
    if (name == StateName.OPERATOR_SLOTS && value != null) {
      byte[] before = unsavedSlots.put(key, value);
      unsavedBytes +=
          value.length + (before == null ? ENTRY_OVERHEAD + key.array().length : -before.length);
    } else if (name == StateName.OPERATOR_SLOTS) {
      unsavedSlots.remove(key);
      slots.put(key.array(), null);
    } else if (name == StateName.OPERATOR_SORTED) {
      sorted.put(key.array(), value);
    } else {
      mayHold |= name == StateName.WATERMARK_HOLDS;
      stateOf(name).put(key.array(), value);
    }
  }

  private NamedState stateOf(StateName name) {
    return requireNonNull(states.get(name));
  }

  private ByteSink keyOf() {
    return new ByteSink(64).put(step);
  }

  private ByteSink keyOf(long number) {
    return keyOf().put(OrderKey.of(number));
  }

  /** The least key after all that begin with these bytes, of which the first are a state's id. */
  private static byte[] successor(byte[] prefix) {
    int last = prefix.length - 1;
    while (prefix[last] == -1) {
      last--;
    }
    byte[] next = Arrays.copyOf(prefix, last + 1);
    next[last]++;
    return next;
  }
}
