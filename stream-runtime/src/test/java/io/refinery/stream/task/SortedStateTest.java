package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.state.CacheBudget;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.OperatorStore;
import io.refinery.stream.state.TaskState;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class SortedStateTest {
  private static final int KEYS = 5_000;
  private static final int HELD = 500;
  private static final byte[] ENTRY = {1};

  /**
   * As a join does with rising ids: it looks for a partner, holds the row, and drops an old one.
   */
  @Test
  void aSearchWalksOverFewDeletedEntriesThoughKeysRise() {
    Tombstones store = new Tombstones();
    OperatorStore operator =
        new OperatorStore(
            new TaskState(store, new Ledger(new MemoryStore()).saved()),
            "join",
            new CacheBudget(0),
            () -> 0);

    for (int id = 0; id < KEYS; id++) {
      OperatorStore.Changes newest = operator.change(keyOf(id));
      assertThat(newest.sorted("left").first(1)).isEmpty();
      assertThat(newest.sorted("right").first(1)).isEmpty();
      newest.sorted("right").put(ENTRY, ENTRY);
      newest.keep();
      if (id >= HELD) {
        OperatorStore.Changes oldest = operator.change(keyOf(id - HELD));
        oldest.sorted("right").put(ENTRY, null);
        oldest.keep();
      }
      operator.save();
    }

    assertThat(store.live.entries).hasSize(HELD);
    assertThat(store.walkedOver / (2 * KEYS)).isLessThan(KEYS / HELD);
  }

  private static byte[] keyOf(int id) {
    return "order-%06d".formatted(id).getBytes(UTF_8);
  }

  /** Counts what RocksDB would walk over before a compaction. */
  private static final class Tombstones implements KeyValueStore {
    final MemoryStore live = new MemoryStore();
    final NavigableSet<byte[]> deleted = new TreeSet<>(Arrays::compareUnsigned);
    long walkedOver;

    @Override
    public byte[] get(byte[] key) {
      return live.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
      live.put(key, value);
      if (value == null) {
        deleted.add(key);
      }
    }

    @Override
    public KeyValueIterator range(byte[] from, byte[] to) {
      byte[] found = live.entries.ceilingKey(from);
      walkedOver += (found == null ? deleted.tailSet(from) : deleted.subSet(from, found)).size();
      return live.range(from, to);
    }
  }
}
