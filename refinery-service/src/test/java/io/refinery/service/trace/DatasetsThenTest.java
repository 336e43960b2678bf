package io.refinery.service.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.stored.StoredDataset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatasetsThenTest {
  @Test
  void everyVersionThatWasCurrentAtSomeMomentIsAChoice() {
    assertThat(current(110, 190, 1, 2, 3)).containsExactly(1);
    assertThat(current(190, 210, 1, 2, 3)).containsExactly(1, 2);
    assertThat(current(310, 999, 1, 2, 3)).containsExactly(3);
    assertThat(current(0, 110, 1, 2, 3)).containsExactly(1);
  }

  @Test
  void noneIsWhereAVersionOfThatTimeMayBeMissing() {
    assertThat(current(110, 190, 3, 4)).isEmpty();
    assertThat(current(110, 190, 1, 3)).isEmpty();
    assertThat(current(10, 90, 1, 2)).isEmpty();
    assertThat(current(310, 390, 1, 3)).containsExactly(3);
    assertThat(current(110, 190, 1, 2, 4)).containsExactly(1);
  }

  /** Each version was made at a hundred times its number. */
  private static List<Integer> current(long from, long to, int... kept) {
    List<StoredDataset> versions =
        IntStream.of(kept)
            .mapToObj(
                number ->
                    new StoredDataset("d", "p", number, List.of(), List.of(), number * 100L, null))
            .toList();
    return PastDatasets.current(from, to, versions).stream()
        .map(StoredDataset::getVersion)
        .toList();
  }
}
