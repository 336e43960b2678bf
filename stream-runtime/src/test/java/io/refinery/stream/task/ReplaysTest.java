package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettlement;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaysTest {
  private static final int PARTITIONS = 3;
  private static final String BY_A = "{op: deduplicate, id: once, column: a, within: 1h}";
  private static final String EXPLODE = "{op: explode, column: a}";

  private final Tasks tasks = new Tasks(PARTITIONS);

  @Test
  void aRowIsNotItsOwnDuplicate() {
    tasks.publish(BY_A + "," + below(5));
    read("{'a':7,'n':1}", "{'a':7,'n':2}");
    replayAll();
    assertThat(tasks.counts()).isEqualTo(new Counts(2, 0, 1, 1, 0));

    tasks.publish(BY_A);
    replayAll();
    read("{'a':7,'n':3}");

    assertThat(tasks.values(0)).containsExactly("{'a':7,'n':1}");
    assertThat(tasks.counts()).isEqualTo(new Counts(3, 1, 2, 0, 0));
  }

  @Test
  void aRowThatWasRejectedBeforeAKeyedStepMeetsItsStateAsItIsNow() {
    tasks.publish("{op: convert, column: n, to: integer}," + BY_A);
    read("{'a':7,'n':'x'}", "{'a':7,'n':2}");
    tasks.publish(BY_A);
    replayAll();

    assertThat(tasks.values(0)).containsExactly("{'a':7,'n':2}");
    assertThat(tasks.counts()).isEqualTo(new Counts(2, 1, 1, 0, 0));
  }

  @Test
  void oldNewsDoesNotOverwriteANewerRowOrDeletion() {
    tasks.compacted = true;
    tasks.publish(below(5));
    Stream.of("1", "2", "3", "3")
        .forEach(key -> tasks.read(0, tasks.now, key, "{'a':9,'k':" + key + "}"));
    tasks.read(0, tasks.now, "1", "{'a':1,'k':1}");
    tasks.read(0, tasks.now, "2", null);
    tasks.restart(0);
    tasks.publish("");
    List<StoredReject> open = tasks.openRejects(0);
    order(0, open.subList(3, 4), false, Map.of());
    replayAll();

    assertThat(tasks.values(0)).containsExactly("{'a':1,'k':1}", "null", "{'a':9,'k':3}");
    assertThat(tasks.counts()).isEqualTo(new Counts(6, 3, 3, 0, 0));
    assertThat(tasks.storedEntries()).isZero();
  }

  @Test
  void keysAreNotMarkedWhileNoRejectIsOpen() {
    tasks.compacted = true;
    tasks.publish(below(5));
    tasks.read(0, tasks.now, "1", "{'a':1}");
    assertThat(tasks.storedEntries()).isZero();
  }

  @Test
  void rowsThatWereWrittenAreKnownByTheirPlaceOnceAnEditChangesThem() {
    tasks.publish(EXPLODE + "," + below(5));
    read("{'a':[1,7,2,9]}");
    tasks.publish(EXPLODE + "," + below(8) + ",{op: formula, column: b, expression: '0'}");
    replayAll();
    assertThat(tasks.openRejects(0))
        .singleElement()
        .satisfies(open -> assertThat(open.getAttempts()).isOne());
    tasks.publish(EXPLODE);
    replayAll();

    assertThat(tasks.values(0)).containsExactly("{'a':1}", "{'a':2}", "{'a':7,'b':0}", "{'a':9}");
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 1, 0, 0, 0));
  }

  @Test
  void rowsThatWereWrittenAreKnownByTheirContentOnceACorrectionMovesThem() {
    tasks.publish(EXPLODE + "," + below(5));
    read("{'a':[7,1]}");
    ByteBuffer corrected = ByteBuffer.wrap("{\"a\":[1,3,1]}".getBytes(UTF_8));
    tasks.order(
        0,
        new StoredSettlement(
            "id", false, 1, Map.of(), List.of(new StoredChoice(1L, 0, corrected, true))));

    assertThat(tasks.values(0)).containsExactly("{'a':1}", "{'a':3}", "{'a':1}");
  }

  @Test
  void aReplayThatMeetsOnErrorFailStaysOpenWithItsNewReason() {
    tasks.publish(below(5));
    read("{'a':7,'n':'x'}");
    tasks.publish(BY_A + ",{op: convert, column: n, to: integer, on_error: fail}");
    replayAll();
    read("{'a':1,'n':1}");

    assertThat(tasks.openRejects(0))
        .extracting(open -> open.getWhy().getStep(), open -> open.getWhy().getValue())
        .containsExactly(tuple("convert", "x"));
    assertThat(tasks.counts()).isEqualTo(new Counts(2, 1, 0, 1, 0));
  }

  @Test
  void anOrderThatNeedsANewerDatasetLeavesItsRejectsAlone() {
    tasks.publish(below(5));
    read("{'a':7}");
    tasks.publish("");
    order(0, tasks.openRejects(0), false, Map.of("codes", 2));
    tasks.finish();

    assertThat(tasks.counts()).isEqualTo(new Counts(1, 0, 0, 1, 0));
  }

  @Test
  void aDiscardedRecordCountsAsFilteredUnlessSomeOfItWasWritten() {
    tasks.publish(EXPLODE + "," + below(5));
    read("{'a':[7]}", "{'a':[1,7]}");
    order(0, tasks.openRejects(0), true, Map.of());

    assertThat(tasks.counts()).isEqualTo(new Counts(2, 1, 1, 0, 0));
  }

  /** Partitions share no keys here, since no order holds between them. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void repeatedReplaysAmidRestartsEndWithTheRowsOfAFlowThatRejectedNothing(int seed) {
    Random random = new Random(seed);
    String steps =
        (seed % 2 == 0 ? "{op: deduplicate, column: b, within: 1h}," : "") + EXPLODE + "," + BY_A;
    Tasks faultless = new Tasks(PARTITIONS);
    faultless.publish(steps);
    for (int n = 0; n < 400; n++) {
      if (n % 100 == 0) {
        tasks.publish(steps + ",{op: assert, that: 'a % " + (2 + random.nextInt(4)) + " != 0'}");
      }
      int partition = random.nextInt(PARTITIONS);
      int least = partition * 1000;
      List<Integer> a = random.ints(1 + random.nextInt(3), least, least + 200).boxed().toList();
      String value = "{'a':%s,'b':%d}".formatted(a, least + random.nextInt(300));
      tasks.read(partition, tasks.now, value);
      faultless.read(partition, tasks.now, value);
      random.ints(random.nextInt(30), 0, PARTITIONS).forEach(tasks::shuffle);
      if (random.nextInt(15) == 0) {
        List<StoredReject> open = tasks.openRejects(partition);
        order(partition, open, false, Map.of());
        order(partition, open, false, Map.of());
      }
      if (random.nextInt(3) == 0) {
        tasks.restart(random.nextInt(PARTITIONS));
      }
    }
    tasks.finish();
    assertThat(tasks.counts().rejected()).isPositive();
    tasks.publish(steps);
    replayAll();
    faultless.finish();

    for (int partition = 0; partition < PARTITIONS; partition++) {
      assertThat(tasks.values(partition))
          .containsExactlyInAnyOrderElementsOf(faultless.values(partition));
    }
    assertThat(tasks.counts()).isEqualTo(faultless.counts());
    assertThat(tasks.storedEntries()).isEqualTo(faultless.storedEntries());
  }

  private static String below(int limit) {
    return "{op: assert, that: a < " + limit + "}";
  }

  private void read(String... values) {
    Stream.of(values).forEach(value -> tasks.read(0, tasks.now, value));
    tasks.finish();
  }

  private void replayAll() {
    IntStream.range(0, PARTITIONS)
        .forEach(each -> order(each, tasks.openRejects(each), false, Map.of()));
    tasks.finish();
  }

  private void order(
      int partition, List<StoredReject> rejects, boolean discard, Map<String, Integer> datasets) {
    List<StoredChoice> choices =
        rejects.stream()
            .map(
                open ->
                    new StoredChoice(open.getSource().getRow(), open.getAttempts(), null, false))
            .toList();
    tasks.order(
        partition,
        new StoredSettlement(UUID.randomUUID().toString(), discard, 1, datasets, choices));
  }
}
