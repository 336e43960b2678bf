package io.refinery.service.project;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Flow;
import io.refinery.stream.version.Subscription;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicPatternsTest {
  private static final Map<String, String> NEW_NAMES =
      Map.of(
          "orders.clean",
          "west-orders.clean",
          "orders.old",
          "west-orders.old",
          "sums",
          "west-sums");
  private static final List<String> TOPICS =
      List.of(
          "orders.raw",
          "orders.clean",
          "west-orders.clean",
          "orders.old",
          "west-orders.old",
          "sums",
          "west-sums");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "source: {topic_pattern: 'orders[.](raw|clean)'}",
        "sources:\n  all:\n    topic_pattern: orders.(raw|clean)",
        "source: {topic_pattern: 'orders.*', except_topics: [orders.old]}",
        "source:\n  topic_pattern: .*orders.*\n  except_topics: orders.old"
      })
  void aCopyReadsItsOwnTopicsAndThoseFromOutside(String source) {
    String copy = TopicPatterns.following(NEW_NAMES, "# kept\nname: f\n" + source + "\n");

    assertThat(Subscription.of(Flow.parse(copy).source(0), List.of()).among(() -> TOPICS))
        .containsExactly("orders.raw", "west-orders.clean");
    assertThat(copy).startsWith("# kept");
  }
}
