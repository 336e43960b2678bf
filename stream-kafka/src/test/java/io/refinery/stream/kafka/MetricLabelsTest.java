package io.refinery.stream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class MetricLabelsTest {
  @Test
  void keepsTheFirstSeriesAndSumsTheRest() {
    MetricLabels<String> labels = new MetricLabels<>(2, label -> "rest");
    labels.bound(Map.of("y", 1L, "z", 2L));

    assertThat(labels.bound(Map.of("a", 10L, "b", 20L, "y", 3L, "z", 4L)))
        .isEqualTo(Map.of("y", 3L, "z", 4L, "rest", 30L));
  }
}
