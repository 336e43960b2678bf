package io.refinery.service.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.testing.Fixtures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredDraftTest {
  @Test
  void aDraftKeepsItsTextAndCharts() throws Exception {
    String flow = "name: [half written";
    Map<String, Object> extras = Map.of("charts", List.of(Map.of("type", "bar", "x", "shop")));
    for (Map<String, byte[]> fixture :
        Fixtures.of(
            "draft", () -> Map.of("text", DraftRules.write(flow, extras).getBytes(UTF_8)))) {
      String text = new String(fixture.get("text"), UTF_8);

      assertThat(DraftRules.read(new StoredDefinition(DraftRules.KIND, "shop", "d", 3, text, 0L)))
          .isEqualTo(new Draft("d", 3, "1970-01-01T00:00:00Z", flow, extras));
    }
  }
}
