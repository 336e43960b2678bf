package io.refinery.service.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.junit.jupiter.api.Test;

class TopicTest {
  private static final Map<String, String> TIERING =
      Map.of("remote.storage.enable", "true", "local.retention.ms", "3600000");

  private final Topic tiered = source(true);
  private final Topic local = source(false);

  @Test
  void whatKeepsATieredSourcesRetentionIsTieredToo() {
    assertThat(tiered.settings()).containsAllEntriesOf(TIERING).containsEntry("retention.ms", "-1");
    assertThat(tiered.settingsForRejects()).containsAllEntriesOf(TIERING);
    assertThat(Topic.widest(List.of(local, tiered, tiered)).settings())
        .containsAllEntriesOf(TIERING);
  }

  @Test
  void nothingElseAsksForTiering() {
    assertThat(local.settings()).containsOnlyKeys("cleanup.policy", "retention.ms");
    assertThat(tiered.settingsForSink()).doesNotContainKey("remote.storage.enable");
  }

  private static Topic source(boolean isTiered) {
    Config config =
        new Config(
            List.of(
                new ConfigEntry("cleanup.policy", "delete"),
                new ConfigEntry("retention.ms", "-1"),
                new ConfigEntry("remote.storage.enable", String.valueOf(isTiered)),
                new ConfigEntry("local.retention.ms", "3600000")));
    return new Topic("orders", "id", 1, Topic.inheritable(config));
  }
}
