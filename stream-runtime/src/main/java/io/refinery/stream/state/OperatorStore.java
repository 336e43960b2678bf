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
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What one operator keeps in one task until it removes it: slots, sorted entries and timers. */
public final class OperatorStore {
  private static final int UNSAVED_BYTES = 8 * 1024 * 1024;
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
  private final SortedPages sorted;
  private final LongSupplier numbers;

  /** A busy slot changes many times in a transaction, and goes to the store once. */
  private final Map<SlotKey, UnsavedSlot> unsavedSlots = new HashMap<>();

  private long unsavedBytes;

  /** Most operators never hold, and a search that finds nothing walks over deleted entries. */
  private boolean mayHold = true;

  private final Map<StateName, byte[]> clearedUpTo = new EnumMap<>(StateName.class);

  /** It has either bytes or objects. */
  private static final class UnsavedSlot {
    byte @Nullable [] encoded;
    SlotState.@Nullable Decoded decoded;
    long bytes;
  }

  /** The numbers are for what is put aside. */
  public OperatorStore(TaskState state, String stateId, CacheBudget budget, LongSupplier numbers) {
    this.numbers = numbers;
    step = stateId.getBytes(UTF_8);
    OWN.forEach(name -> states.put(name, state.of(name)));
    timers =
        List.of(
            new TimerQueue(state.of(StateName.TIMERS), step),
            new TimerQueue(state.of(StateName.SECOND_INPUT_TIMERS), step));
    expiries = new TimerQueue(stateOf(StateName.EXPIRY_TIMERS), step);
    slots = new StateCache(stateOf(StateName.OPERATOR_SLOTS), step, successor(step), budget);
    sorted =
        new SortedPages(
            new StateCache(stateOf(StateName.OPERATOR_SORTED), step, successor(step), budget),
            step);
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

  /** The changes that were begun before these can no longer be kept. */
  public Changes change(byte[] key) {
    sorted.begin();
    return new Changes(key);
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
    unsavedSlots.forEach((at, slot) -> slots.put(keyOf(at), encoded(at, slot)));
    unsavedSlots.clear();
    unsavedBytes = 0;
  }

  /** Encoding changes nothing of what the slot means, so whatever it puts aside stays. */
  private byte[] encoded(SlotKey at, UnsavedSlot slot) {
    if (slot.decoded != null) {
      Changes aside = new Changes(at.key);
      slot.encoded = slot.decoded.encode(aside);
      slot.decoded = null;
      resize(slot, slot.encoded.length);
      aside.apply();
    }
    return requireNonNull(slot.encoded);
  }

  private void putSlot(SlotKey at, byte @Nullable [] value) {
    if (value == null) {
      UnsavedSlot before = unsavedSlots.remove(at);
      unsavedBytes -= before == null ? 0 : ENTRY_OVERHEAD + before.bytes;
      slots.put(keyOf(at), null);
    } else {
      UnsavedSlot slot = unsavedSlot(at);
      slot.encoded = value;
      slot.decoded = null;
      resize(slot, value.length);
    }
  }

  private UnsavedSlot unsavedSlot(SlotKey at) {
    UnsavedSlot slot = unsavedSlots.get(at);
    if (slot == null) {
      slot = new UnsavedSlot();
      unsavedSlots.put(at, slot);
      unsavedBytes += ENTRY_OVERHEAD;
    }
    return slot;
  }

  private void resize(UnsavedSlot slot, long bytes) {
    unsavedBytes += bytes - slot.bytes;
    slot.bytes = bytes;
  }

  /** One use of a key's state. Unless it is kept, nothing of it remains. */
  public final class Changes implements SlotState {
    private final byte[] key;
    private final List<Runnable> deferred = new ArrayList<>();
    private @Nullable Map<Long, byte @Nullable []> changedSlots;
    private @Nullable Map<StateName, Map<Bytes, byte @Nullable []>> changed;
    private SortedPages.@Nullable Pages pages;
    private long largestSlot;
    private long largestEntry;
    private long bytesRead;

    private Changes(byte[] key) {
      this.key = key;
    }

    @Override
    public byte @Nullable [] get(long slot) {
      if (changedSlots != null && changedSlots.containsKey(slot)) {
        return changedSlots.get(slot);
      }
      SlotKey at = new SlotKey(key, slot);
      UnsavedSlot unsaved = unsavedSlots.get(at);
      return counted(unsaved == null ? slots.get(keyOf(at)) : encoded(at, unsaved));
    }

    @Override
    public void put(long slot, byte @Nullable [] value) {
      if (changedSlots == null) {
        changedSlots = new HashMap<>(4);
      }
      changedSlots.put(slot, value);
      largestSlot = Math.max(largestSlot, value == null ? 0 : (long) key.length + value.length);
    }

    @Override
    public @Nullable Decoded decoded(long slot) {
      UnsavedSlot unsaved = unsavedSlots.get(new SlotKey(key, slot));
      boolean isReplaced = changedSlots != null && changedSlots.containsKey(slot);
      return unsaved == null || isReplaced ? null : unsaved.decoded;
    }

    @Override
    public void change(long slot, Decoded value, Runnable change) {
      deferred.add(
          () -> {
            change.run();
            UnsavedSlot unsaved = unsavedSlot(new SlotKey(key, slot));
            unsaved.encoded = null;
            unsaved.decoded = value;
            resize(unsaved, value.heapBytes());
          });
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

    public SortedState sorted(String name) {
      pages = sorted.of(key, name, pages);
      return new Sorted(pages);
    }

    public void add(TimerQueue to, long time, long tag) {
      deferred.add(() -> to.add(new TimerQueue.Entry(time, tag, key)));
    }

    public void remove(TimerQueue from, TimerQueue.Entry timer) {
      deferred.add(() -> from.remove(timer));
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
      sorted.keep();
      apply();
      if (unsavedBytes > UNSAVED_BYTES) {
        saveSlots();
      }
    }

    private void apply() {
      if (changedSlots != null) {
        changedSlots.forEach((slot, value) -> putSlot(new SlotKey(key, slot), value));
      }
      if (changed != null) {
        mayHold |= changed.containsKey(StateName.WATERMARK_HOLDS);
        changed.forEach(
            (name, entries) ->
                entries.forEach((at, value) -> stateOf(name).put(at.array(), value)));
      }
      for (int i = 0; i < deferred.size(); i++) {
        deferred.get(i).run();
      }
    }

    private byte[] holdAt(byte[] time) {
      return keyOf().put(HOLD_BY_TIME).put(time).put(key).toArray();
    }

    private void write(StateName name, byte[] at, byte @Nullable [] value) {
      if (changed == null) {
        changed = new EnumMap<>(StateName.class);
      }
      changed.computeIfAbsent(name, first -> new TreeMap<>()).put(new Bytes(at), value);
    }

    private byte @Nullable [] read(StateName name, byte[] at) {
      Bytes wanted = new Bytes(at);
      Map<Bytes, byte @Nullable []> own = changed == null ? null : changed.get(name);
      return counted(
          own != null && own.containsKey(wanted) ? own.get(wanted) : stateOf(name).get(at));
    }

    private byte @Nullable [] counted(byte @Nullable [] value) {
      bytesRead += value == null ? 0 : value.length;
      return value;
    }

    private final class Sorted implements SortedState {
      private final SortedPages.Pages pages;

      Sorted(SortedPages.Pages pages) {
        this.pages = pages;
      }

      @Override
      public byte @Nullable [] get(byte[] own) {
        return counted(pages.get(own));
      }

      @Override
      public void put(byte[] own, byte @Nullable [] value) {
        pages.put(own, value);
        largestEntry = Math.max(largestEntry, value == null ? 0 : (long) own.length + value.length);
      }

      @Override
      public List<Entry> range(byte[] from, byte @Nullable [] before, int most) {
        List<Entry> found = pages.range(from, before, most);
        for (int i = 0; i < found.size(); i++) {
          bytesRead += found.get(i).value().length;
        }
        return found;
      }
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

  private byte[] keyOf(SlotKey slot) {
    return keyOf(slot.number).put(slot.key).toArray();
  }

  /** The least key after all that begin with these bytes, of which the first are a state's id. */
  static byte[] successor(byte[] prefix) {
    int last = prefix.length - 1;
    while (prefix[last] == -1) {
      last--;
    }
    byte[] next = Arrays.copyOf(prefix, last + 1);
    next[last]++;
    return next;
  }
}
