package io.refinery.stream.kafka.topology;

import static io.refinery.testing.TestTopics.bytes;
import static io.refinery.testing.TestTopics.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.stream.state.KeyValue;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.KeyValueStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class TaskStateStoreTest {
  private final Memory ledger = new Memory();
  private final Memory state = new Memory();

  @Test
  void keepsItsEntriesApartFromTheLedgersOwn() {
    ledger.put(bytes("p"), bytes("position"));
    TaskStateStore store = new TaskStateStore(ledger, null);
    store.put(bytes("p"), bytes("1"));
    store.put(bytes("~"), bytes("2"));
    store.settle();

    assertThat(all(store)).containsExactly("p=1", "~=2");
    assertThat(text(ledger.get(bytes("p")))).isEqualTo("position");
  }

  @Test
  void readsTheSameBeforeAndAfterItsMoveWhichOnlyATransactionMakes() {
    new TaskStateStore(ledger, null).put(bytes("held"), bytes("record"));

    TaskStateStore killedBeforeItsFirstCall = new TaskStateStore(ledger, state);
    assertThat(all(killedBeforeItsFirstCall)).containsExactly("held=record");
    assertThat(all(state)).isEmpty();

    TaskStateStore store = new TaskStateStore(ledger, state);
    store.settle();
    store.put(bytes("key"), bytes("seen"));
    assertThat(all(state)).containsExactly("held=record", "key=seen");
    assertThat(all(new TaskStateStore(ledger, state))).isEqualTo(all(state));
    assertThat(all(ledger)).containsExactly("!=");
  }

  @Test
  void findsTheStateOfAFlowThatAlwaysHadAStore() {
    state.put(bytes("key"), bytes("seen"));

    assertThat(all(new TaskStateStore(ledger, state))).containsExactly("key=seen");
  }

  @Test
  void refusesToRunWithoutTheStoreThatItHasMovedTo() {
    new TaskStateStore(ledger, state).settle();

    assertThatThrownBy(() -> new TaskStateStore(ledger, null)).hasMessageContaining("gained state");
  }

  private static List<String> all(KeyValueStore store) {
    List<String> found = new ArrayList<>();
    try (KeyValueIterator entries = store.range(new byte[] {0}, new byte[] {-1})) {
      while (entries.hasNext()) {
        found.add(text(entries.peekNextKey()) + "=" + text(entries.next().value()));
      }
    }
    return found;
  }

  private static final class Memory implements KeyValueStore {
    private final TreeMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public byte[] get(byte[] key) {
      return entries.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
      entries.compute(key, (same, before) -> value);
    }

    @Override
    public KeyValueIterator range(byte[] from, byte[] to) {
      Queue<KeyValue> left = new ArrayDeque<>();
      entries.subMap(from, true, to, true).forEach((k, v) -> left.add(new KeyValue(k, v)));
      return new KeyValueIterator() {
        @Override
        public boolean hasNext() {
          return !left.isEmpty();
        }

        @Override
        public KeyValue next() {
          return left.remove();
        }

        @Override
        public byte[] peekNextKey() {
          return left.element().key();
        }

        @Override
        public void close() {}
      };
    }
  }
}
