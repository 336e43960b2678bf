package io.refinery.service.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.stored.stream.StoredKeyState;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.value.Bytes;
import io.refinery.service.cluster.AvroCodec;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * What keyed steps remember in one task, and its expiry.
 *
 * <p>A key is forgotten only when its retention has passed twice over: by the rows' own times, and
 * by the clock as far as the flow has caught up with it. The first alone would follow the fastest
 * partition, and the second alone would forget too soon for rows that come slower than they
 * happened.
 */
final class KeyStates {
  /** Allows for rows that come a little late or out of order. */
  static final Duration GRACE = Duration.ofMinutes(10);

  private static final AvroCodec<StoredKeyState> CODEC = new AvroCodec<>(StoredKeyState.class);
  private static final byte PREFIX = 's';
  private static final int UNSAVED_BYTES = 1024 * 1024;
  private static final int ENTRY_OVERHEAD = 150;
  private static final int KEYS_BETWEEN_SWEEPS = 2_000;

  /** More than are added between sweeps, so that sweeping keeps up with any load. */
  private static final int KEYS_IN_A_SWEEP = 2 * KEYS_BETWEEN_SWEEPS;

  private final KeyValueStore<byte[], byte[]> store;
  private final Clock clock;
  private final Map<String, Long> stepTimes;

  /** A busy key changes many times in a transaction, and goes to the store once. */
  private final Map<Bytes, StoredKeyState> unsaved = new HashMap<>();

  private long unsavedBytes;
  private byte[] cursor = {PREFIX};
  private int keysSinceSweep;

  KeyStates(KeyValueStore<byte[], byte[]> store, StoredPosition saved, Clock clock) {
    this.store = store;
    this.clock = clock;
    stepTimes = new HashMap<>(saved.getStepTimes());
  }

  final class Visit implements KeyState, StateVisit {
    private final KeyedStep step;
    private final byte[] key;
    private final @Nullable Long rowTime;
    private final byte @Nullable [] found;
    private byte @Nullable [] changed;

    private Visit(KeyedStep step, byte[] key, @Nullable Long rowTime) {
      this.step = step;
      this.key = key;
      this.rowTime = rowTime;
      found = find(key);
    }

    @Override
    public byte @Nullable [] get() {
      return changed == null ? found : changed;
    }

    @Override
    public byte[] key() {
      return key;
    }

    @Override
    public byte @Nullable [] found() {
      return found;
    }

    @Override
    public void put(byte[] state) {
      changed = state;
    }

    @Override
    public void keep() {
      stepTimes.merge(step.stateId(), rowTime == null ? Long.MIN_VALUE : rowTime, Math::max);
      if (changed != null) {
        ByteBuffer state = ByteBuffer.wrap(changed);
        StoredKeyState before =
            unsaved.put(
                new Bytes(key),
                new StoredKeyState(state, clock.millis(), rowTime, retention(step)));
        unsavedBytes +=
            changed.length
                + (before == null ? ENTRY_OVERHEAD + key.length : -before.getState().remaining());
        if (found == null) {
          keysSinceSweep++;
        }
        if (unsavedBytes > UNSAVED_BYTES) {
          saveStates();
        }
      }
    }
  }

  Visit visit(KeyedStep step, byte[] key, Row row) {
    ByteBuffer stored = ByteBuffer.allocate(1 + KeyedStep.STATE_ID_LENGTH + key.length);
    stored.put(PREFIX).put(step.stateId().getBytes(UTF_8)).put(key);
    Instant time = step.action().time(row);
    // Saturates, where a row's time is beyond what milliseconds can count.
    Long millis = time == null ? null : TimeUnit.SECONDS.toMillis(time.getEpochSecond());
    return new Visit(step, stored.array(), millis);
  }

  boolean isUsed() {
    return !stepTimes.isEmpty();
  }

  boolean isSweepDue() {
    return keysSinceSweep >= KEYS_BETWEEN_SWEEPS;
  }

  /** Looks at the next few keys, and forgets those whose time is over. */
  void sweep(Collection<KeyedStep> running, long caughtUpTo) {
    keysSinceSweep = 0;
    saveStates();
    Map<String, KeyedStep> steps = new HashMap<>();
    running.forEach(step -> steps.put(step.stateId(), step));
    try (KeyValueIterator<byte[], byte[]> entries = store.range(cursor, new byte[] {PREFIX + 1})) {
      for (int n = 0; n < KEYS_IN_A_SWEEP && entries.hasNext(); n++) {
        KeyValue<byte[], byte[]> entry = entries.next();
        KeyedStep step = steps.get(new String(entry.key, 1, KeyedStep.STATE_ID_LENGTH, UTF_8));
        if (isOver(CODEC.decode(entry.value), step, caughtUpTo)) {
          store.put(entry.key, null);
        }
      }
      cursor = entries.hasNext() ? entries.peekNextKey() : new byte[] {PREFIX};
    }
  }

  void save(StoredPosition.Builder position) {
    saveStates();
    position.setStepTimes(new HashMap<>(stepTimes));
  }

  private void saveStates() {
    unsaved.forEach((key, state) -> store.put(key.array(), CODEC.encode(state)));
    unsaved.clear();
    unsavedBytes = 0;
  }

  private byte @Nullable [] find(byte[] key) {
    StoredKeyState state = unsaved.get(new Bytes(key));
    if (state != null) {
      return state.getState().array();
    }
    byte[] stored = store.get(key);
    return stored == null ? null : Utils.toArray(CODEC.decode(stored).getState());
  }

  /** The state of a step that an edit removed stays for its retention, in case of a rollback. */
  private boolean isOver(StoredKeyState state, @Nullable KeyedStep step, long caughtUpTo) {
    Long retention = step == null ? state.getRetention() : retention(step);
    if (retention == null || !hasPassed(retention, state.getPutAt(), caughtUpTo)) {
      return false;
    }
    return step == null
        || state.getRowTime() == null
        || hasPassed(
            retention, state.getRowTime(), stepTimes.getOrDefault(step.stateId(), Long.MIN_VALUE));
  }

  private static boolean hasPassed(long retention, long from, long to) {
    return (double) to - (double) from > (double) retention + (double) GRACE.toMillis();
  }

  private static @Nullable Long retention(KeyedStep step) {
    Duration retention = step.action().retention();
    return retention == null ? null : TimeUnit.MILLISECONDS.convert(retention);
  }
}
