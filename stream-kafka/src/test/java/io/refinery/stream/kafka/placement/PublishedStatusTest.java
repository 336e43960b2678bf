package io.refinery.stream.kafka.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.stored.stream.StoredInstanceStatus;
import io.refinery.contracts.stored.stream.StoredPlacement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PublishedStatusTest {
  private final PublishedStatus placed =
      PublishedStatus.NONE.withPlacement(new StoredPlacement(List.of("back", "other"), Map.of()));

  @Test
  void anInstanceThatComesBackReportsOnlyOnceItHasFoundTheTopics() {
    PublishedStatus carriedOn = placed.withStatus("other", withTasks(3));

    assertThat(carriedOn.reporter()).isEqualTo("other");
    assertThat(carriedOn.withStatus("back", withTasks(0)).reporter()).isEqualTo("other");
    assertThat(carriedOn.withStatus("back", withTasks(3)).reporter()).isEqualTo("back");
  }

  @Test
  void theFirstReportsWhileNoneHasFoundThem() {
    assertThat(placed.withStatus("other", withTasks(0)).reporter()).isEqualTo("back");
  }

  private static StoredInstanceStatus withTasks(int tasks) {
    return new StoredInstanceStatus(
        1, 1, tasks, 1, false, false, null, false, false, null, null, null);
  }
}
