package io.refinery.service.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.engine.step.WindowAction;
import io.refinery.engine.value.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The panes of one task's open windows, and the reminders to look at them again. */
final class WindowStore {
  private static final byte PANE = 'u';
  private static final byte ASIDE = 'v';
  private static final byte REMINDER = 'w';
  private static final int UNSAVED_BYTES = 2 * 1024 * 1024;
  private static final int ENTRY_OVERHEAD = 100;

  private final KeyValueStore<byte[], byte[]> store;

  /** A busy pane changes many times in a transaction, and goes to the store once. */
  private final Map<Bytes, byte[]> unsaved = new HashMap<>();

  private long unsavedBytes;
  private long putAside;

  /** The key is the reminder's own, and the group is that of the pane in this slot. */
  record Reminder(Bytes key, long slot, Bytes group) {}

  WindowStore(KeyValueStore<byte[], byte[]> store, long putAside) {
    this.store = store;
    this.putAside = putAside;
  }

  /** One use of a group's panes. Nothing changes in the store until it is kept. */
  final class Changes implements WindowAction.Panes {
    private final String step;
    private final byte[] group;
    private final Map<Bytes, byte @Nullable []> changed = new HashMap<>();
    private long largest;
    private long bytesRead;

    private Changes(String step, byte[] group) {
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
    public byte[] takeBack(long number) {
      Bytes key = key(ASIDE, step, new byte[0], number);
      byte[] values = requireNonNull(read(key));
      changed.put(key, null);
      return values;
    }

    void dismiss(Reminder reminder) {
      changed.put(reminder.key, null);
    }

    /** The size of the largest pane that was put, with its group. */
    long largest() {
      return largest;
    }

    long bytesRead() {
      return bytesRead;
    }

    void keep() {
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

  Changes of(String step, byte[] group) {
    return new Changes(step, group);
  }

  /**
   * A step's earliest reminders up to a time. Starting after one spares a walk past the deleted.
   */
  List<Reminder> due(String step, @Nullable Reminder after, long upTo, int most) {
    byte[] first = key(REMINDER, step, new byte[0]).array();
    byte[] last = key(REMINDER, step, new byte[0], upTo, Long.MAX_VALUE).array();
    List<Reminder> due = new ArrayList<>();
    long bytes = 0;
    try (KeyValueIterator<byte[], byte[]> entries =
        store.range(after == null ? first : after.key.array(), last)) {
      while (due.size() < most && bytes < UNSAVED_BYTES && entries.hasNext()) {
        byte[] key = entries.next().key;
        long slot = ByteBuffer.wrap(key).getLong(last.length - Long.BYTES) ^ Long.MIN_VALUE;
        byte[] group = Arrays.copyOfRange(key, last.length, key.length);
        due.add(new Reminder(new Bytes(key), slot, new Bytes(group)));
        bytes += key.length;
      }
    }
    return due;
  }

  /** How often values have been put aside, which numbers them. */
  long putAside() {
    return putAside;
  }

  void save() {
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
