package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import io.refinery.stream.record.Header;
import io.refinery.stream.replay.Rewind;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RewindTest {
  private static final String ONCE = "{op: deduplicate, column: n, within: 1h}";
  private final Tasks tasks = new Tasks(1);
  private int end;
  private int position;
  private final Queue<Runnable> fetched = new ArrayDeque<>();

  @Test
  void recordsThatWereHeldByAFailureAreWrittenOnce() {
    tasks.publish("{op: assert, that: n != 1, on_error: fail}");
    end = 3;
    take();

    tasks.reprocess(ONCE, 0);
    drain();

    assertThat(tasks.values(0)).containsExactly("{'n':0}", "{'n':0}", "{'n':1}", "{'n':2}");
    assertThat(tasks.counts()).isEqualTo(new Counts(6, 4, 2, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void historyComesOnceAndInOrderWhateverWasFetchedOrCommitted(int seed) {
    Random random = new Random(seed);
    int from = random.nextInt(45);
    tasks.publish(ONCE + ",{op: assert, that: n % 7 != 0}");
    end = 40;
    drain();
    end = 60;
    fetch(10);
    int written = tasks.values(0).size();

    tasks.reprocess(ONCE, from);
    while (position < end || !fetched.isEmpty()) {
      for (int n = random.nextInt(4); n > 0 && !fetched.isEmpty(); n--) {
        fetched.remove().run();
      }
      if (random.nextInt(4) == 0) {
        tasks.restart(0);
        fetched.clear();
        position = (int) tasks.committedOffset(0);
      }
      fetch(3);
    }
    tasks.finish();

    int first = Math.min(from, 40);
    assertThat(tasks.values(0).stream().skip(written))
        .containsExactlyElementsOf(
            IntStream.range(first, end).mapToObj(n -> "{'n':" + n + "}").toList());
    assertThat(tasks.counts().rejected()).isEqualTo((first + 6) / 7);
  }

  @Test
  void closedWindowsAreCountedAgainAndOpenOnesAreNotWrittenTwice() {
    String totals =
        "{op: formula, column: at, expression: \"'2020-03-01T10:0' + n + ':00Z'\"},"
            + "{op: convert, column: at, to: timestamp},"
            + "{op: aggregate, window: {size: 2m, grace: 0s, time: at}, values: {sum: sum(n)}},{op: select, column: sum}";
    tasks.publish(totals);
    end = 3;
    drain();
    tasks.pass(Duration.ofSeconds(13));

    tasks.reprocess(totals, 0);
    end = 5;
    drain();
    tasks.pass(Duration.ofSeconds(13));

    assertThat(tasks.values()).containsExactly("{'sum':1}", "{'sum':1}", "{'sum':5}");
  }

  /** Does what the consumer does in a poll. */
  private void fetch(int most) {
    Rewind.Seek seek = tasks.seekDue(0);
    position = seek == null ? position : (int) seek.offset();
    for (int n = 0; n < most && position < end; n++) {
      int offset = position++;
      List<Header> headers = seek != null && n == 0 ? List.of(seek.mark()) : List.of();
      fetched.add(() -> tasks.readAt(0, offset, "{'n':" + offset + "}", headers));
    }
  }

  private void drain() {
    take();
    tasks.finish();
  }

  private void take() {
    fetch(end);
    fetched.forEach(Runnable::run);
    fetched.clear();
  }
}
