package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.stream.kafka.topology.TaskLoads.Load;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadScalerTest {
  private static final long MILLION = 1_000_000;
  private static final List<Long> NONE = List.of(0L, 0L, 0L, 0L);

  private final ThreadScaler scaler = new ThreadScaler(3);

  @Test
  void startsWithAThreadForEachOfItsShareOfLargeBacklogs() {
    assertThat(scaler.atStart(List.of(), 1)).isEqualTo(1);
    assertThat(scaler.atStart(List.of(MILLION, 5L, MILLION, 0L), 1)).isEqualTo(2);
    assertThat(scaler.atStart(List.of(MILLION, MILLION, MILLION, MILLION), 1)).isEqualTo(3);
    assertThat(scaler.atStart(List.of(MILLION, MILLION, MILLION, MILLION), 2)).isEqualTo(2);
  }

  @Test
  void growsToItsBusyPartitionsButNotPastTheCores() {
    List<Load> loads =
        List.of(load(0, "a", 900), load(1, "a", 0), load(2, "a", 0), load(3, "a", 0));

    assertThat(after(1, 1, loads, List.of(MILLION, MILLION, 0L, 0L))).isEqualTo(1);
    assertThat(after(1, 1, loads, List.of(MILLION, MILLION, 0L, 0L))).isEqualTo(2);
    assertThat(after(2, 1, loads, List.of(MILLION, MILLION, MILLION, MILLION))).isEqualTo(3);
  }

  @Test
  void addsAThreadWhenTwoBusyPartitionsShareOne() {
    List<Load> loads =
        List.of(load(0, "a", 450), load(1, "b", 0), load(2, "a", 450), load(3, "b", 0));

    assertThat(after(2, 2, loads, List.of(MILLION, 0L, MILLION, 0L))).isEqualTo(3);
  }

  @Test
  void addsNoneForOneBusyPartitionForAFlowThatKeepsUpOrForOneThatIsHeldUp() {
    assertThat(after(9, 1, List.of(load(0, "a", 900), load(1, "a", 0)), List.of(MILLION, 0L)))
        .isEqualTo(1);
    assertThat(after(9, 1, List.of(load(0, "a", 400), load(1, "a", 400)), List.of(50L, 50L)))
        .isEqualTo(1);
    assertThat(after(9, 1, List.of(load(0, "a", 0), load(1, "a", 0)), List.of(MILLION, MILLION)))
        .isEqualTo(1);
  }

  @Test
  void givesThreadsBackAfterAQuietWhileAndKeepsThoseThatItNeeds() {
    List<Load> idle = List.of(load(0, "a", 0), load(1, "b", 0), load(2, "c", 0));
    List<Load> two = List.of(load(0, "a", 300), load(1, "b", 300), load(2, "c", 0));

    assertThat(after(14, 3, two, NONE)).isEqualTo(3);
    assertThat(after(1, 3, idle, NONE)).isEqualTo(2);
    assertThat(after(60, 2, two, NONE)).isEqualTo(2);
    assertThat(after(15, 2, idle, NONE)).isEqualTo(1);
  }

  /** The first change within some looks, a second apart. */
  private int after(int seconds, int threads, List<Load> loads, List<Long> backlogs) {
    int wanted = threads;
    for (int look = 0; look < seconds && wanted == threads; look++) {
      wanted = scaler.after(Duration.ofSeconds(1), threads, loads, backlogs);
    }
    return wanted;
  }

  private static Load load(int partition, String thread, long millis) {
    return new Load(partition, thread, 10 * millis, millis * MILLION);
  }
}
