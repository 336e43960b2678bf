package io.refinery.stream.state;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredBranches;
import io.refinery.contracts.stored.stream.StoredInputClock;
import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredOperatorClock;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredRows;
import io.refinery.contracts.stored.stream.StoredSplit;
import io.refinery.contracts.stored.stream.StoredWatermarks;
import io.refinery.contracts.stored.stream.StoredWindowClock;
import io.refinery.contracts.stored.stream.StoredWindows;
import io.refinery.engine.value.Bytes;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A task's store with what release 0.1 left there brought up to date.
 *
 * <p>The changes are worked out as the task begins, and written with its first own change or
 * commit. So they are committed with the position that says that they were made, or not at all.
 */
public final class StateMigration implements KeyValueStore {
  private static final int TABLE_KEY_BYTES = 16;

  private final KeyValueStore store;
  private final Map<Bytes, byte @Nullable []> unwritten = new HashMap<>();

  private StateMigration(KeyValueStore store) {
    this.store = store;
  }

  /** Whether a task with this position has yet to commit the migration. */
  public static boolean isDue(StoredPosition position) {
    return position.getOpenWindows() == null;
  }

  /** Whether a task holds rows, or the guess for one that has yet to be migrated and to say. */
  public static boolean holdsRows(StoredPosition position, boolean guess) {
    return isDue(position) ? guess : position.getOpenWindows();
  }

  /** The state of a task, migrated if that is due. The topic is the one that 0.1 read. */
  public static TaskState open(KeyValueStore store, StoredPosition position, String topic) {
    if (!isDue(position)) {
      return new TaskState(store, position);
    }
    StateMigration migration = new StateMigration(store);
    migration.moveReceipts();
    migration.nameSplits(topic);
    migration.placeEndedRows();
    TaskState state = new TaskState(migration, position);
    state.onSave(next -> migration.write());
    return state;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Bytes wanted = new Bytes(key);
    return unwritten.containsKey(wanted) ? unwritten.get(wanted) : store.get(key);
  }

  @Override
  public void put(byte[] key, byte @Nullable [] value) {
    write();
    store.put(key, value);
  }

  /** No state that is migrated is read by range. */
  @Override
  public KeyValueIterator range(byte[] from, byte[] to) {
    return store.range(from, to);
  }

  /** Receipts shared the prefix of tables' keys. There are some only while a replay is away. */
  private void moveReceipts() {
    try (KeyValueIterator away = old(StateName.REPLAYED_RECORDS).from(NamedState.FIRST);
        KeyValueIterator shared = old(StateName.LAST_WRITES_TO_TABLES).from(NamedState.FIRST)) {
      while (away.hasNext() && shared.hasNext()) {
        KeyValue entry = shared.next();
        if (entry.key().length != TABLE_KEY_BYTES) {
          change(StateName.LAST_WRITES_TO_TABLES, entry.key(), null);
          change(StateName.REPLAY_RECEIPTS, entry.key(), entry.value());
        }
      }
    }
  }

  /** A flow had no branches, so a replay of the record that is ending repeats all of it. */
  private void placeEndedRows() {
    byte[] stored = old(StateName.ENDING_RECORD).get(NamedState.FIRST);
    if (stored == null) {
      return;
    }
    AvroCodec<StoredRows> codec = new AvroCodec<>(StoredRows.class);
    StoredRows rows = codec.decode(stored);
    StoredBranches whole =
        new StoredBranches(
            List.of(List.of()), Collections.nCopies(rows.getDigests().size(), 0), List.of(0));
    change(
        StateName.ENDING_RECORD,
        NamedState.FIRST,
        codec.encode(StoredRows.newBuilder(rows).setBranches(whole).build()));
  }

  /** Windows had one mark for each partition of the one topic, and that was its latest time. */
  private void nameSplits(String topic) {
    byte[] stored = old(StateName.MIGRATED_WINDOW_CLOCKS).get(NamedState.FIRST);
    if (stored == null) {
      return;
    }
    StoredWindows windows = new AvroCodec<>(StoredWindows.class).decode(stored);
    Map<String, StoredOperatorClock> clocks = new HashMap<>();
    windows.getClocks().forEach((step, clock) -> clocks.put(step, clockOf(clock, topic)));
    List<StoredMark> unsent =
        windows.getUnsent().stream()
            .map(
                mark ->
                    StoredMark.newBuilder(mark).setFeed(topic).setReached(mark.getTime()).build())
            .toList();
    StoredWatermarks watermarks =
        new StoredWatermarks(
            clocks, unsent, List.of(), windows.getMade(), 0L, windows.getPutAside(), List.of());
    change(StateName.MIGRATED_WINDOW_CLOCKS, NamedState.FIRST, null);
    change(
        StateName.WATERMARKS,
        NamedState.FIRST,
        new AvroCodec<>(StoredWatermarks.class).encode(watermarks));
  }

  /** No window that was written is kept, and so none that has closed can be corrected. */
  private static StoredOperatorClock clockOf(StoredWindowClock clock, String topic) {
    List<StoredSplit> splits =
        IntStream.range(0, clock.getMarks().size())
            .mapToObj(
                at ->
                    new StoredSplit(
                        clock.getMarks().get(at), clock.getPlaces().get(at), false, false))
            .toList();
    long latest = clock.getMarks().stream().reduce(Long.MIN_VALUE, Math::max);
    StoredInputClock input =
        new StoredInputClock(
            clock.getClosed(), Map.of(topic, splits), latest, Long.MIN_VALUE, Long.MIN_VALUE, "");
    return new StoredOperatorClock(
        List.of(input), clock.getVersion(), Long.MIN_VALUE, clock.getClosed(), false);
  }

  private NamedState old(StateName name) {
    return new NamedState(store, name);
  }

  private void change(StateName name, byte[] key, byte @Nullable [] value) {
    unwritten.put(new Bytes(name.prefixed(key)), value);
  }

  private void write() {
    unwritten.forEach((key, value) -> store.put(key.array(), value));
    unwritten.clear();
  }
}
