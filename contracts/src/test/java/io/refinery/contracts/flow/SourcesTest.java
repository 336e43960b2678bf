package io.refinery.contracts.flow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesTest {
  @Test
  void sourcesKeepTheirNamesAndOrder() {
    Flow flow =
        Flow.parse("{name: a, sources: {z: {topics: [x, y]}, b: {topic_pattern: 'log-.*'}}}")
            .withSteps(List.of());

    assertThat(flow.sourceNames()).containsExactly("z", "b");
    assertThat(flow.source(0).topics()).containsExactly("x", "y");
    assertThat(flow.source(1).topicPattern()).isEqualTo("log-.*");
  }

  @Test
  void aLoneSourceIsCalledSource() {
    Flow flow = Flow.parse("{name: a, source: {topic: t}}").withSteps(List.of());

    assertThat(flow.sourceNames()).containsExactly("source");
    assertThat(flow.source(0).topics()).containsExactly("t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sources: {}                                                    | is missing
          source: {topic: t}, sources: {b: {topic: u}}                   | not both
          sources: {target: {topic: u}}                                  | a source's name
          source: {topic: t, topics: [u]}                                | exactly one of
          source: {topics: [u, u]}                                       | listed twice
          source: {topics: [u, a/b]}                                     | cannot be used
          source: {topic_pattern: "a("}                                  | no regular expression
          source: {topic: t}, targets: [{topics: [a, b]}]                | which of these topics
          source: {topic: t}, targets: [{topic: a, topic_from: kind}]    | needs a list
          """)
  void whatCannotBeMeantIsRefused(String keys, String message) {
    assertThatThrownBy(() -> Flow.parse("{name: a, " + keys + "}"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  @Test
  void oneSourceTooManyIsRefused() {
    String sources =
        IntStream.rangeClosed(0, Limits.FLOW_SOURCES)
            .mapToObj(i -> "s" + i + ": {topic: t}")
            .collect(joining(", "));

    assertThatThrownBy(() -> Flow.parse("{name: a, sources: {" + sources + "}}"))
        .hasMessageContaining("limited to 50 sources");
  }
}
