package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.stream.ledger.LedgerFormat;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateMigration;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import org.junit.jupiter.api.Test;

class StateMigrationTest {
  private static final StoredPosition RELEASED =
      StoredPosition.newBuilder(LedgerFormat.BEGINNING).setOpenWindows(null).build();
  private static final byte[] ORDER = "0b6f4c1e-6a53-4c55-9d0e-2f1f5a7c9e11".getBytes(UTF_8);
  private static final byte[] TABLE_KEY = "sixteen  letters".getBytes(UTF_8);

  private final MemoryStore store = new MemoryStore();

  @Test
  void aReplaysReceiptLeavesTheKeysOfTablesWithTheTasksFirstCommit() {
    TaskState old = new TaskState(store, RELEASED);
    old.of(StateName.REPLAYED_RECORDS).put(new byte[8], new byte[4]);
    old.of(StateName.LAST_WRITES_TO_TABLES).put(ORDER, new byte[] {1});
    old.of(StateName.LAST_WRITES_TO_TABLES).put(TABLE_KEY, new byte[] {2});

    TaskState killed = StateMigration.open(store, RELEASED, "in");
    assertThat(killed.of(StateName.REPLAY_RECEIPTS).get(ORDER)).containsExactly(1);
    assertThat(old.of(StateName.REPLAY_RECEIPTS).get(ORDER)).isNull();

    for (int again = 0; again < 2; again++) {
      StateMigration.open(store, RELEASED, "in").save(StoredPosition.newBuilder());
      assertThat(old.of(StateName.REPLAY_RECEIPTS).get(ORDER)).containsExactly(1);
      assertThat(old.of(StateName.LAST_WRITES_TO_TABLES).get(ORDER)).isNull();
      assertThat(old.of(StateName.LAST_WRITES_TO_TABLES).get(TABLE_KEY)).containsExactly(2);
    }
  }

  @Test
  void eachNamedStateSeesOnlyItsOwnEntries() {
    TaskState state = new TaskState(store, LedgerFormat.BEGINNING);
    for (StateName name : StateName.values()) {
      state.of(name).put(NamedState.FIRST, name.name().getBytes(UTF_8));
    }

    for (StateName name : StateName.values()) {
      try (KeyValueIterator entries = state.of(name).from(NamedState.FIRST)) {
        assertThat(entries.next().value()).asString(UTF_8).isEqualTo(name.name());
        assertThat(entries.hasNext()).isFalse();
      }
    }
  }
}
