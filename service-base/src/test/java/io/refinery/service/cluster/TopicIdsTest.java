package io.refinery.service.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class TopicIdsTest {
  @Test
  void refusesTheIdThatAnOldBrokerGivesEveryTopic() {
    Uuid id = Uuid.randomUuid();

    assertThat(TopicIds.of(topic(id))).isEqualTo(id.toString());
    assertThatThrownBy(() -> TopicIds.of(topic(Uuid.ZERO_UUID))).hasMessageContaining("Kafka 2.8");
  }

  private static TopicDescription topic(Uuid id) {
    return new TopicDescription("orders", false, List.of(), Set.of(), id);
  }
}
