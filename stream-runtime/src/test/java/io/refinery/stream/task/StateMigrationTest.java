package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredBranches;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredRows;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.ledger.LedgerFormat;
import io.refinery.stream.replay.RecordRows;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateMigration;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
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

  /** The correction moves the written row, so only its digest can tell which it is. */
  @Test
  void aRowThatTheReleaseWroteIsNotWrittenAgainByItsRecordsReplay() {
    Tasks tasks = new Tasks(1);
    tasks.publish("{op: explode, column: a}, {op: assert, that: a < 5}");
    tasks.read(0, tasks.now, "{'a':[7,1]}");
    StoredReject released =
        StoredReject.newBuilder(tasks.openRejects(0).get(0))
            .setRows(List.of(0L, releasedDigest("{\"a\":1}")))
            .build();
    tasks.snapshot();
    tasks.restore(Map.of("0 ledger 720000000000000001", LedgerFormat.REJECTS.encode(released)));
    assertThat(tasks.openRejects(0)).containsExactly(released);

    ByteBuffer corrected = ByteBuffer.wrap("{\"a\":[1,3,1]}".getBytes(UTF_8));
    List<StoredChoice> choice = List.of(new StoredChoice(1L, 0, corrected, true));
    tasks.order(0, new StoredSettlement("id", false, 1, Map.of(), choice));

    assertThat(tasks.values()).containsExactly("{'a':1}", "{'a':3}", "{'a':1}");
  }

  @Test
  void theRowsOfARecordThatWasEndingGetTheWholeFlowAsTheirBranch() {
    AvroCodec<StoredRows> codec = new AvroCodec<>(StoredRows.class);
    NamedState ending = new TaskState(store, RELEASED).of(StateName.ENDING_RECORD);
    byte[] released = codec.encode(new StoredRows(1L, List.of(0L, 9L), List.of(), true, null));
    ending.put(NamedState.FIRST, released);

    TaskState killed = StateMigration.open(store, RELEASED, "in");
    assertThat(new RecordRows(killed, new Ledger(new MemoryStore())).isEnding(1)).isTrue();
    assertThat(ending.get(NamedState.FIRST)).isEqualTo(released);

    StateMigration.open(store, RELEASED, "in").save(StoredPosition.newBuilder());
    assertThat(codec.decode(ending.get(NamedState.FIRST)).getBranches())
        .isEqualTo(new StoredBranches(List.of(List.of()), List.of(0, 0), List.of(0)));
  }

  private static long releasedDigest(String value) {
    Checksum high = new CRC32C();
    Checksum low = new CRC32();
    high.update(value.getBytes(UTF_8));
    low.update(value.getBytes(UTF_8));
    return high.getValue() << Integer.SIZE | low.getValue() | 1;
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
