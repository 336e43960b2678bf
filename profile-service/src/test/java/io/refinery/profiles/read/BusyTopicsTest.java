package io.refinery.profiles.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BusyTopicsTest {
  private final BusyTopics busy = new BusyTopics();

  private Set<String> at(long millis) {
    return busy.at(Instant.ofEpochMilli(millis));
  }

  private void read(String topicId, int records, long millis) {
    busy.read(topicId, records, Instant.ofEpochMilli(millis));
  }

  @Test
  void aQuietTopicNeverWaitsForABusyOne() {
    read("busy", 5_000, 0);
    read("quiet", 1, 0);
    assertThat(at(100)).containsExactly("busy");
  }

  @Test
  void aBusyTopicWaitsOnlyUntilItsRecordsPause() {
    read("busy", 5_000, 0);
    assertThat(at(300)).isEmpty();
  }

  @Test
  void aTopicThatNeverPausesIsCommittedEveryThreeSeconds() {
    for (long millis = 0; millis < 3_000; millis += 100) {
      read("busy", 5_000, millis);
      assertThat(at(millis)).containsExactly("busy");
      busy.committedAllBut(at(millis));
    }
    assertThat(at(3_000)).isEmpty();
    busy.committedAllBut(Set.of());
    read("busy", 5_000, 3_100);
    assertThat(at(3_100)).containsExactly("busy");
  }
}
