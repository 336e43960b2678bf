package io.refinery.service.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class LabelsTest {
  @Test
  void keepsTheFirstSeriesAndSumsTheRest() {
    Labels<String> labels = new Labels<>(2, label -> "rest");
    labels.bound(Map.of("y", 1L, "z", 2L));

    assertThat(labels.bound(Map.of("a", 10L, "b", 20L, "y", 3L, "z", 4L)))
        .isEqualTo(Map.of("y", 3L, "z", 4L, "rest", 30L));
  }
}
