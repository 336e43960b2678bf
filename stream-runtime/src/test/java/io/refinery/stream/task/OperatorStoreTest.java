package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.step.SortedState;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.state.CacheBudget;
import io.refinery.stream.state.OperatorStore;
import io.refinery.stream.state.TaskState;
import io.refinery.stream.state.TimerQueue;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random changes, commits and restarts against plain collections, whatever is on the heap. */
class OperatorStoreTest {
  private final MemoryStore store = new MemoryStore();
  private final Random random = new Random(1);
  private OperatorStore operator;

  @ParameterizedTest
  @CsvSource({"0, 1", "0, 900", "3000, 1", "20000, 300", "1000000, 1", "1000000, 5000"})
  void entriesAreFoundAsTheyWereLastKept(long heapBytes, int longestValue) {
    CacheBudget budget = new CacheBudget(heapBytes);
    Map<Integer, NavigableMap<Integer, Integer>> expected = new HashMap<>();
    start(budget);
    for (int round = 0; round < 5_000; round++) {
      int key = random.nextInt(4);
      NavigableMap<Integer, Integer> own =
          new TreeMap<>(expected.getOrDefault(key, new TreeMap<>()));
      OperatorStore.Changes changes = operator.change(bytes(key));
      SortedState sorted = changes.sorted("rows");
      for (int n = random.nextInt(5); n > 0; n--) {
        int at = random.nextInt(80);
        // The state swells and shrinks by turns, so that the cache's boundary moves both ways.
        Integer value = random.nextInt(10) < round / 500 % 2 * 8 + 1 ? null : random.nextInt(100);
        sorted.put(bytes(at), value == null ? null : padded(value, longestValue));
        own.compute(at, (same, before) -> value);
      }
      int from = random.nextInt(80);
      int before = from + random.nextInt(40);
      int most = 1 + random.nextInt(30);

      assertThat(sorted.get(bytes(from)))
          .isEqualTo(own.containsKey(from) ? padded(own.get(from), longestValue) : null);
      assertThat(sorted.range(bytes(from), bytes(before), most))
          .map(entry -> Map.entry((int) entry.key()[0], (int) entry.value()[0]))
          .isEqualTo(own.subMap(from, before).entrySet().stream().limit(most).toList());
      if (random.nextInt(10) > 0) {
        changes.keep();
        expected.put(key, own);
      }
      perhapsCommit(budget);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 300, 5_000})
  void eachTimerIsDueOnceAndInOrderHoweverOftenItWasSet(int keyBytes) {
    CacheBudget budget = new CacheBudget(0);
    NavigableSet<TimerQueue.Entry> expected = new TreeSet<>();
    start(budget);
    for (int now = -1_000; now < 2_000; now++) {
      byte[] key = Arrays.copyOf(bytes(random.nextInt(3)), keyBytes);
      TimerQueue.Entry timer =
          new TimerQueue.Entry(now / 5 * 5L + random.nextInt(20) * 5L, -now % 2, key);
      OperatorStore.Changes changes = operator.change(key);
      changes.add(operator.timers(0), timer.time(), timer.tag());
      expected.add(timer);
      changes.keep();
      long upTo = now;
      List<TimerQueue.Entry> due = operator.timers(0).due(upTo, random.nextInt(4));
      for (TimerQueue.Entry fired : due) {
        perhapsCommit(budget);
        assertThat(fired).isEqualByComparingTo(expected.pollFirst());
        assertThat(fired.time()).isLessThanOrEqualTo(upTo);
        changes = operator.change(fired.key());
        changes.remove(operator.timers(0), fired);
        changes.keep();
      }

      assertThat(operator.timers(0).earliest())
          .isEqualTo(expected.isEmpty() ? Long.MAX_VALUE : expected.first().time());
    }
    assertThat(expected).hasSizeLessThan(100);
  }

  private void perhapsCommit(CacheBudget budget) {
    if (random.nextInt(20) == 0) {
      operator.save();
      if (random.nextInt(5) == 0) {
        operator.close();
        start(budget);
      }
    }
  }

  private void start(CacheBudget budget) {
    TaskState state = new TaskState(store, new Ledger(new MemoryStore()).saved());
    operator = new OperatorStore(state, "join", budget, () -> 0);
  }

  private static byte[] padded(int number, int longest) {
    return Arrays.copyOf(bytes(number), 1 + number * (longest - 1) / 100);
  }

  private static byte[] bytes(int number) {
    return new byte[] {(byte) number};
  }
}
