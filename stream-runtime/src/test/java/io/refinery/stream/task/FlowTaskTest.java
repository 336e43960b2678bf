package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowTaskTest {
  private static final int PARTITIONS = 3;
  private static final String BY_A = "{op: deduplicate, id: a, column: a, within: 1h}";
  private static final String BY_B = "{op: deduplicate, id: b, column: b, within: 1h}";
  private static final String EXPLODE = "{op: explode, column: a}";
  private static final String CONVERT = "{op: convert, column: b, to: integer}";
  private static final List<List<String>> FLOWS =
      List.of(
          List.of(),
          List.of(BY_A),
          List.of(BY_B, CONVERT),
          List.of(EXPLODE, BY_A, BY_B),
          List.of(BY_B, EXPLODE, BY_A, CONVERT),
          List.of(EXPLODE, CONVERT));

  private final Tasks tasks = new Tasks(PARTITIONS);

  /** Partitions share no keys here, since no order holds between them. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void anyInterleavingOfTasksEditsAndRestartsEqualsOneRecordAtATime(int seed) {
    Random random = new Random(seed);
    Tasks oneAtATime = new Tasks(PARTITIONS);
    for (int n = 0; n < 1_500; n++) {
      if (n == 0 || random.nextInt(40) == 0) {
        String steps = String.join(",", FLOWS.get(random.nextInt(FLOWS.size())));
        tasks.publish(steps);
        oneAtATime.publish(steps);
      }
      int partition = random.nextInt(PARTITIONS);
      Supplier<Object> key =
          () -> random.nextInt(8) == 0 ? null : partition * 1000 + random.nextInt(150);
      Object b = random.nextInt(15) == 0 ? "'x" + n + "'" : key.get();
      List<Object> a = new ArrayList<>(Stream.generate(key).limit(random.nextInt(3)).toList());
      a.add(partition * 1000 + random.nextInt(150));
      String value = "{'n':%d,'a':%s,'b':%s}".formatted(n, a, b);
      tasks.read(partition, tasks.now, value);
      oneAtATime.read(partition, tasks.now, value);
      oneAtATime.finish();
      random.ints(random.nextInt(n / 300 % 2 == 0 ? 3 : 9), 0, PARTITIONS).forEach(tasks::shuffle);
      if (random.nextInt(20) == 0) {
        tasks.restart(random.nextInt(PARTITIONS));
      }
    }
    tasks.finish();

    for (int partition = 0; partition < PARTITIONS; partition++) {
      assertThat(tasks.values(partition)).isNotEmpty().isEqualTo(oneAtATime.values(partition));
    }
    assertThat(tasks.counts()).isEqualTo(oneAtATime.counts());
    assertThat(tasks.counts().pending()).isZero();
    assertThat(tasks.storedEntries()).isEqualTo(oneAtATime.storedEntries());
  }

  @Test
  void recordsBehindARemovedKeyedStepWaitAndThenTakeTheShortWay() {
    tasks.publish(BY_A);
    tasks.read(1, tasks.now, "{'a':0}");
    tasks.publish("");
    IntStream.rangeClosed(1, 25_000).forEach(n -> tasks.read(1, tasks.now, "{'a':" + n + "}"));
    assertThat(tasks.written).isEmpty();
    assertThat(tasks.isCrowded(1)).isTrue();

    tasks.finish();
    assertThat(tasks.isCrowded(1)).isFalse();
    tasks.read(1, tasks.now, "{'a':25001}");

    assertThat(tasks.values(1))
        .isEqualTo(IntStream.rangeClosed(0, 25_001).mapToObj(n -> "{'a':" + n + "}").toList());
  }

  @Test
  void aRecordWithoutATimestampIsWrittenWithTheTimeOfWriting() {
    tasks.publish(BY_A);
    tasks.read(1, -1, "{'a':1}");
    tasks.finish();

    assertThat(tasks.written).containsExactly(new Tasks.Written(1, "{'a':1}", tasks.now));
  }

  @Test
  void aFailedRowThatTheNextVersionCannotTakeOverBecomesAReject() {
    tasks.publish(BY_A + ", {op: convert, column: b, to: integer, on_error: fail}");
    tasks.read(0, tasks.now, "{'a':1,'b':'x'}");
    IntStream.range(0, PARTITIONS).forEach(tasks::shuffle);
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 0, 0, 0, 1));

    tasks.publish("");
    tasks.finish();

    assertThat(tasks.counts()).isEqualTo(new Counts(1, 0, 0, 1, 0));
  }
}
