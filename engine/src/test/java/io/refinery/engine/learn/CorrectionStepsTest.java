package io.refinery.engine.learn;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.Trial;
import io.refinery.engine.step.StepText;
import io.refinery.engine.value.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CorrectionStepsTest {
  @Test
  void aCorrectionBecomesARuleForValuesThatAreBuiltAlike() {
    assertThat(mended("12,5", new BigDecimal("12.5"), "\"7,25\"", "3", "\"n/a\""))
        .containsExactly("12.5", "7.25", "3", "\"n/a\"");
    assertThat(mended("12 kg", 12L, "\"340 kg\"")).containsExactly("12", "340");
    assertThat(
            mended(
                "example.org", "https://example.org", "\"example.net\"", "\"https://example.com\""))
        .containsExactly(
            "\"https://example.org\"", "\"https://example.net\"", "\"https://example.com\"");
  }

  @Test
  void aValueThatWasTypedAnewIsNoRuleForOthers() {
    assertThat(mended("four", 4L, "\"three\"", "\"four\"")).containsExactly("4", "\"three\"", "4");
    assertThat(mended("2026-14-45", "2026-03-09", "\"2026-19-77\""))
        .containsExactly("\"2026-03-09\"", "\"2026-19-77\"");
    assertThat(mended("it's", null, "\"its\"")).containsExactly("null", "\"its\"");
  }

  @Test
  void anAbsentFieldIsMadeFromTheOneThatHoldsItsValue() {
    String[] records = {
      "{\"id\":7,\"quantity\":30}", "{\"id\":8,\"quantity\":5}", "{\"id\":9,\"qty\":2}"
    };
    CorrectionSteps steps = new CorrectionSteps(Trial.rows(records).get(0), Trial.rows(records));

    assertThat(steps.changedIn(Map.of("id", 7L, "quantity", 30L, "qty", 30L)))
        .containsExactly("qty");
    assertThat(Trial.run("- " + StepText.of(steps.general("qty", 30L).get(0)), records).output)
        .containsExactly(
            "{\"id\":7,\"quantity\":30,\"qty\":30}",
            "{\"id\":8,\"quantity\":5,\"qty\":5}",
            "{\"id\":9,\"qty\":2}");
  }

  /** What the likeliest step makes of the corrected value and of these others, as JSON. */
  private static List<String> mended(String value, Object corrected, String... others) {
    String[] records =
        Stream.concat(Stream.of(Json.write(value)), Stream.of(others))
            .map(each -> "{\"a\":" + each + "}")
            .toArray(String[]::new);
    CorrectionSteps steps = new CorrectionSteps(Trial.rows(records).get(0), Trial.rows(records));
    Map<String, Object> step =
        steps.general("a", corrected).stream().findFirst().orElse(steps.exact("a", corrected));
    return Trial.run("- " + StepText.of(step), records).output.stream()
        .map(row -> row.substring(5, row.length() - 1))
        .toList();
  }
}
