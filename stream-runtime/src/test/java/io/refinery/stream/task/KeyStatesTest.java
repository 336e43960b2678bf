package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeyStatesTest {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final String STEP = "{op: deduplicate, column: id, within: 1h, time: at}";

  private final Tasks tasks = new Tasks(1);

  @BeforeEach
  void rememberOneKey() {
    tasks.publish(STEP);
    read("old", "2020-01-01T00:00:00Z");
  }

  @Test
  void forgetsAKeyOnceTheRowsAndTheClockHaveBothMovedOn() {
    tasks.now += DAY;
    read("new", "2020-01-02T00:00:00Z");

    sweepCaughtUp();

    assertThat(tasks.storedEntries()).isEqualTo(1);
  }

  @Test
  void remembersWhileABacklogOrASlowPartitionMayHoldADuplicate() {
    tasks.caughtUpTo = tasks.now;
    tasks.now += DAY;
    read("new", "2020-01-02T00:00:00Z");

    tasks.sweep();

    assertDuplicateIsDropped();
  }

  @Test
  void remembersWhileRowsComeSlowerThanTheyHappened() {
    tasks.now += DAY;

    sweepCaughtUp();

    assertDuplicateIsDropped();
  }

  @Test
  void remembersForAsLongAsTheRunningVersionSays() {
    tasks.publish(STEP.replace("1h", "72h"));
    tasks.now += DAY;
    read("new", "2020-01-02T00:00:00Z");

    sweepCaughtUp();

    assertDuplicateIsDropped();
  }

  @Test
  void forgetsTheKeysOfARemovedStepOnlyAfterItsRetention() {
    tasks.publish("");
    sweepCaughtUp();
    assertThat(tasks.storedEntries()).isEqualTo(1);

    tasks.now += DAY;
    sweepCaughtUp();
    assertThat(tasks.storedEntries()).isZero();
  }

  private void sweepCaughtUp() {
    tasks.caughtUpTo = tasks.now;
    tasks.sweep();
  }

  private void assertDuplicateIsDropped() {
    read("old", "2020-01-01T00:30:00Z");
    assertThat(tasks.counts().filtered()).isEqualTo(1);
  }

  private void read(String id, String at) {
    tasks.read(0, tasks.now, "{'id':'%s','at':'%s'}".formatted(id, at));
    tasks.finish();
  }
}
