package io.refinery.stream.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.engine.aggregate.OpenWindows;
import io.refinery.engine.step.StateReader;
import io.refinery.engine.step.WindowAction;
import io.refinery.engine.value.Bytes;
import io.refinery.stream.version.KeyedStep;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The panes of one task's windows, open and written, and the reminders to look at them again. */
public final class WindowStore {
  private static final byte PANE = 'u';
  private static final byte ASIDE = 'v';
  private static final byte REMINDER = 'w';
  private static final byte WRITTEN = 'y';
  private static final byte EXPIRY = 'z';
  private static final int UNSAVED_BYTES = 2 * 1024 * 1024;
  private static final int ENTRY_OVERHEAD = 100;

  private final KeyValueStore store;

  /** A busy pane changes many times in a transaction, and goes to the store once. */
  private final Map<Bytes, byte[]> unsaved = new HashMap<>();

  private long unsavedBytes;
  private final Clock clock;
  private long putAside;

  /**
   * The key is the reminder's own. The slot is that of the group's pane, or a written one's end.
   */
  public record Reminder(Bytes key, long slot, Bytes group) {}

  public WindowStore(KeyValueStore store, long putAside, Clock clock) {
    this.store = store;
    this.clock = clock;
    this.putAside = putAside;
  }

  /** One use of a group's panes. Nothing changes in the store until it is kept. */
  public final class Changes implements WindowAction.Panes {
    private final String step;
    private final StateReader reader;
    private final byte[] group;
    private final Map<Bytes, byte @Nullable []> changed = new HashMap<>();
    private long largest;
    private long bytesRead;

    private Changes(String step, StateReader reader, byte[] group) {
      this.reader = reader;
      this.step = step;
      this.group = group;
    }

    @Override
    public byte @Nullable [] get(long slot) {
      return read(key(PANE, step, group, slot));
    }

    @Override
    public void put(long slot, byte @Nullable [] pane) {
      changed.put(key(PANE, step, group, slot), pane);
      largest = Math.max(largest, pane == null ? 0 : (long) group.length + pane.length);
    }

    @Override
    public void remind(long time, long slot) {
      changed.put(key(REMINDER, step, group, time, slot), new byte[0]);
    }

    @Override
    public long putAside(byte[] values) {
      changed.put(key(ASIDE, step, new byte[0], ++putAside), values);
      return putAside;
    }

    @Override
    public byte[] aside(long number) {
      return requireNonNull(read(key(ASIDE, step, new byte[0], number)));
    }

    @Override
    public void dropAside(long number) {
      changed.put(key(ASIDE, step, new byte[0], number), null);
    }

    @Override
    public byte @Nullable [] writtenAfter(long time) {
      try (KeyValueIterator entries =
          store.range(writtenKey(time + 1).array(), writtenKey(Long.MAX_VALUE).array())) {
        while (entries.hasNext()) {
          KeyValue entry = entries.next();
          byte[] pane = changed.getOrDefault(new Bytes(entry.key()), entry.value());
          if (pane != null) {
            return pane;
          }
        }
      }
      return null;
    }

    @Override
    public void putWritten(long end, byte @Nullable [] pane) {
      changed.put(writtenKey(end), pane);
      if (pane != null) {
        keepAnew(end);
      }
    }

    @Override
    public StateReader reader() {
      return reader;
    }

    /** Counts the retention of a written window from now. */
    public void keepAnew(long end) {
      changed.put(key(EXPIRY, step, group, clock.millis(), end), new byte[0]);
    }

    /** Removes a written window, and says whether it was still there. */
    public boolean forget(long end) {
      byte[] pane = read(writtenKey(end));
      if (pane != null) {
        OpenWindows.forget(pane, this);
        putWritten(end, null);
      }
      return pane != null;
    }

    /** A group's written windows lie together, in the order of their ends. */
    private Bytes writtenKey(long end) {
      ByteBuffer rest = ByteBuffer.allocate(group.length + Long.BYTES);
      return key(
          WRITTEN, step, rest.put(group).putLong(end ^ Long.MIN_VALUE).array(), group.length);
    }

    public void dismiss(Reminder reminder) {
      changed.put(reminder.key, null);
    }

    /** The size of the largest pane that was put, with its group. */
    public long largest() {
      return largest;
    }

    public long bytesRead() {
      return bytesRead;
    }

    public void keep() {
      changed.forEach(WindowStore.this::write);
      if (unsavedBytes > UNSAVED_BYTES) {
        save();
      }
    }

    private byte @Nullable [] read(Bytes key) {
      byte[] value = changed.containsKey(key) ? changed.get(key) : find(key);
      bytesRead += value == null ? 0 : value.length;
      return value;
    }
  }

  public Changes of(KeyedStep step, byte[] group) {
    return new Changes(step.stateId(), step.reader(), group);
  }

  /** For forgetting alone, which goes on when the flow no longer has the step. */
  public Changes of(String step, Reminder expiry) {
    return new Changes(step, StateReader.ONLY, expiry.group.array());
  }

  /**
   * A step's earliest reminders up to a time. Starting after one spares a walk past the deleted.
   */
  public List<Reminder> due(String step, @Nullable Reminder after, long upTo, int most) {
    return first(REMINDER, step, after, upTo, most);
  }

  /** The same for the windows that were written up to a time by the clock. */
  public List<Reminder> writtenBy(String step, @Nullable Reminder after, long upTo, int most) {
    return first(EXPIRY, step, after, upTo, most);
  }

  private List<Reminder> first(
      byte kind, String step, @Nullable Reminder after, long upTo, int most) {
    byte[] first = key(kind, step, new byte[0]).array();
    byte[] last = key(kind, step, new byte[0], upTo, Long.MAX_VALUE).array();
    List<Reminder> due = new ArrayList<>();
    if (after != null && Arrays.compareUnsigned(after.key.array(), last) > 0) {
      return due;
    }
    long bytes = 0;
    try (KeyValueIterator entries = store.range(after == null ? first : after.key.array(), last)) {
      while (due.size() < most && bytes < UNSAVED_BYTES && entries.hasNext()) {
        byte[] key = entries.next().key();
        long slot = ByteBuffer.wrap(key).getLong(last.length - Long.BYTES) ^ Long.MIN_VALUE;
        byte[] group = Arrays.copyOfRange(key, last.length, key.length);
        due.add(new Reminder(new Bytes(key), slot, new Bytes(group)));
        bytes += key.length;
      }
    }
    return due;
  }

  /** How often values have been put aside, which numbers them. */
  public long putAside() {
    return putAside;
  }

  public void save() {
    unsaved.forEach((key, pane) -> store.put(key.array(), pane));
    unsaved.clear();
    unsavedBytes = 0;
  }

  private byte @Nullable [] find(Bytes key) {
    byte[] pane = unsaved.get(key);
    return pane == null ? store.get(key.array()) : pane;
  }

  private void write(Bytes key, byte @Nullable [] value) {
    if (value == null || key.array()[0] != PANE) {
      unsaved.remove(key);
      store.put(key.array(), value);
    } else {
      byte[] before = unsaved.put(key, value);
      unsavedBytes +=
          value.length + (before == null ? ENTRY_OVERHEAD + key.array().length : -before.length);
    }
  }

  /** Keys sort by their numbers. */
  private static Bytes key(byte kind, String step, byte[] group, long... numbers) {
    ByteBuffer key =
        ByteBuffer.allocate(
            1 + KeyedStep.STATE_ID_LENGTH + numbers.length * Long.BYTES + group.length);
    key.put(kind).put(step.getBytes(UTF_8));
    for (long number : numbers) {
      key.putLong(number ^ Long.MIN_VALUE);
    }
    return new Bytes(key.put(group).array());
  }
}
