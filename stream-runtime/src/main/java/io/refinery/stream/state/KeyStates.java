package io.refinery.stream.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredKeyState;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredVisit;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.StateReader;
import io.refinery.engine.value.Bytes;
import io.refinery.stream.record.Buffers;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.version.KeyedStep;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What keyed steps remember in one task, and its expiry.
 *
 * <p>A key is forgotten only when its retention has passed twice over: by the rows' own times, and
 * by the clock as far as the flow has caught up with it. The first alone would follow the fastest
 * partition, and the second alone would forget too soon for rows that come slower than they
 * happened.
 */
public final class KeyStates {
  /** Allows for rows that come a little late or out of order. */
  static final Duration GRACE = Duration.ofMinutes(10);

  /** For one without a retention. It is long, as this instance may only be behind a version. */
  private static final Duration OF_A_REMOVED_STEP = Duration.ofDays(30);

  private static final AvroCodec<StoredKeyState> CODEC = new AvroCodec<>(StoredKeyState.class);

  /** Follows a key before the number of a page. No value's encoding begins with it. */
  private static final byte PAGE = -1;

  /** Nor with this, which comes before the identity of a source row. */
  private static final byte NOTE = -2;

  private static final int UNSAVED_BYTES = 1024 * 1024;
  private static final int ENTRY_OVERHEAD = 150;
  private static final int KEYS_BETWEEN_SWEEPS = 2_000;

  /** More than are added between sweeps, so that sweeping keeps up with any load. */
  private static final int KEYS_IN_A_SWEEP = 2 * KEYS_BETWEEN_SWEEPS;

  private final NamedState store;
  private final Clock clock;
  private final Map<String, Long> stepTimes;

  /** A busy key changes many times in a transaction, and goes to the store once. */
  private final Map<Bytes, StoredKeyState> unsaved = new HashMap<>();

  private long unsavedBytes;
  private byte[] cursor = NamedState.FIRST;
  private int keysSinceSweep;
  private final Map<String, Long> releasedAt;
  private boolean hasNotes;

  public KeyStates(TaskState state, Clock clock) {
    StoredPosition saved = state.saved();
    store = state.of(StateName.OPERATOR_VALUES);
    state.onSave(this::save);
    this.clock = clock;
    stepTimes = new HashMap<>(saved.getStepTimes());
    releasedAt = new HashMap<>(saved.getReleasedAt());
    hasNotes = saved.getHasNotes();
  }

  /**
   * A row that has been here before meets a copy of what it found then. See {@link ReplayContext}.
   */
  public final class Visit implements KeyState {
    private final KeyedStep step;
    private final byte[] key;
    private final ReplayContext replayContext;
    private final boolean isRepeated;
    private final byte @Nullable [] found;
    private final Map<Long, Visit> pages = new HashMap<>(0);
    private final @Nullable Long rowTime;
    private final @Nullable Long foundRowTime;
    private byte @Nullable [] changed;

    private Visit(KeyedStep step, byte[] key, @Nullable Long rowTime, ReplayContext replayContext) {
      this.step = step;
      this.key = key;
      this.rowTime = rowTime;
      this.replayContext = replayContext;
      StoredKeyState stored = find(step, key);
      StoredVisit earlier = replayContext.isReplay() ? replayContext.recall(visitKey(key)) : null;
      isRepeated = earlier != null;
      foundRowTime = stored == null ? null : stored.getRowTime();
      if (earlier != null && earlier.getKnown()) {
        found = Buffers.bytes(earlier.getState());
      } else {
        found = stored == null ? null : Buffers.array(stored.getState());
      }
    }

    @Override
    public byte @Nullable [] get() {
      return changed == null ? found : changed;
    }

    @Override
    public void put(byte[] state) {
      changed = state;
    }

    @Override
    public KeyState page(long number) {
      byte[] own =
          ByteBuffer.allocate(key.length + 1 + Long.BYTES)
              .put(key)
              .put(PAGE)
              .putLong(number)
              .array();
      return pages.computeIfAbsent(number, unused -> new Visit(step, own, rowTime, replayContext));
    }

    @Override
    public StateReader reader() {
      return step.reader();
    }

    /** The replay context with what a replay of the row must know of this visit. */
    public ReplayContext addedTo(ReplayContext before) {
      ReplayContext after = isRepeated ? before : before.after(visitKey(key), found);
      for (Visit page : pages.values()) {
        after = page.addedTo(after);
      }
      return after;
    }

    public void keep() {
      if (isRepeated) {
        return;
      }
      stepTimes.merge(step.stateId(), rowTime == null ? Long.MIN_VALUE : rowTime, Math::max);
      if (changed != null) {
        boolean isOlder = rowTime != null && foundRowTime != null && rowTime < foundRowTime;
        write(step, key, changed, isOlder ? foundRowTime : rowTime);
        keysSinceSweep += found == null && step.action().retention() != null ? 1 : 0;
      }
      pages.values().forEach(Visit::keep);
    }
  }

  public Visit visit(
      KeyedStep step, byte[] key, @Nullable Instant time, ReplayContext replayContext) {
    // Saturates, where a row's time is beyond what milliseconds can count.
    Long millis = time == null ? null : TimeUnit.SECONDS.toMillis(time.getEpochSecond());
    return new Visit(step, storeKey(step, key), millis, replayContext);
  }

  public void release(KeyedStep step, byte[] key) {
    byte[] stored = storeKey(step, key);
    unsaved.remove(new Bytes(stored));
    store.put(stored, null);
  }

  /** Releases every key of a step whose state stands for rows. */
  public void releaseAll(KeyedStep step) {
    releasedAt.put(step.stateId(), Math.max(clock.millis(), releasedAt(step) + 1));
  }

  private long releasedAt(KeyedStep step) {
    return releasedAt.getOrDefault(step.stateId(), 0L);
  }

  /** What was noted of a source row for a step, within the step's retention. */
  public byte @Nullable [] noteOf(KeyedStep step, byte[] identity) {
    StoredKeyState note = find(step, noteKey(step, identity));
    return note == null ? null : Buffers.array(note.getState());
  }

  public void note(KeyedStep step, byte[] identity, byte[] note) {
    hasNotes = true;
    keysSinceSweep++;
    stepTimes.putIfAbsent(step.stateId(), Long.MIN_VALUE);
    write(step, noteKey(step, identity), note, null);
  }

  public boolean hasNotes() {
    return hasNotes;
  }

  /** A stored visit names its state by the whole key. */
  private static byte[] visitKey(byte[] key) {
    return StateName.OPERATOR_VALUES.prefixed(key);
  }

  private static byte[] noteKey(KeyedStep step, byte[] identity) {
    return storeKey(step, ByteBuffer.allocate(1 + identity.length).put(NOTE).put(identity).array());
  }

  private static byte[] storeKey(KeyedStep step, byte[] key) {
    ByteBuffer stored = ByteBuffer.allocate(KeyedStep.STATE_ID_LENGTH + key.length);
    return stored.put(step.stateId().getBytes(UTF_8)).put(key).array();
  }

  private void write(KeyedStep step, byte[] key, byte[] state, @Nullable Long rowTime) {
    StoredKeyState before =
        unsaved.put(
            new Bytes(key),
            new StoredKeyState(
                ByteBuffer.wrap(state),
                Math.max(clock.millis(), releasedAt(step) + 1),
                rowTime,
                retention(step)));
    unsavedBytes +=
        state.length
            + (before == null ? ENTRY_OVERHEAD + key.length : -before.getState().remaining());
    if (unsavedBytes > UNSAVED_BYTES) {
      saveStates();
    }
  }

  public boolean isUsed() {
    return !stepTimes.isEmpty();
  }

  public boolean isSweepDue() {
    return keysSinceSweep >= KEYS_BETWEEN_SWEEPS;
  }

  /** Looks at the next few keys, and forgets those whose time is over. */
  public void sweep(Collection<KeyedStep> running, long caughtUpTo) {
    keysSinceSweep = 0;
    saveStates();
    Map<String, KeyedStep> steps = new HashMap<>();
    running.forEach(step -> steps.put(step.stateId(), step));
    try (KeyValueIterator entries = store.from(cursor)) {
      for (int n = 0; n < KEYS_IN_A_SWEEP && entries.hasNext(); n++) {
        KeyValue entry = entries.next();
        KeyedStep step = steps.get(new String(entry.key(), 0, KeyedStep.STATE_ID_LENGTH, UTF_8));
        if (isOver(CODEC.decode(entry.value()), step, caughtUpTo)) {
          store.put(entry.key(), null);
        }
      }
      cursor = entries.hasNext() ? entries.peekNextKey() : NamedState.FIRST;
    }
  }

  private void save(StoredPosition.Builder position) {
    saveStates();
    position
        .setStepTimes(new HashMap<>(stepTimes))
        .setReleasedAt(new HashMap<>(releasedAt))
        .setHasNotes(hasNotes);
  }

  private void saveStates() {
    unsaved.forEach((key, state) -> store.put(key.array(), CODEC.encode(state)));
    unsaved.clear();
    unsavedBytes = 0;
  }

  private @Nullable StoredKeyState find(KeyedStep step, byte[] key) {
    StoredKeyState state = unsaved.get(new Bytes(key));
    byte[] stored = state == null ? store.get(key) : null;
    state = stored == null ? state : CODEC.decode(stored);
    return state != null && state.getPutAt() <= releasedAt(step) && step.action().standsForRow()
        ? null
        : state;
  }

  /** The state of a step that an edit removed is left for rows on their way, and goes in time. */
  private boolean isOver(StoredKeyState state, @Nullable KeyedStep step, long caughtUpTo) {
    Long retention = step == null ? state.getRetention() : retention(step);
    if (step == null && retention == null) {
      retention = OF_A_REMOVED_STEP.toMillis();
    }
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
