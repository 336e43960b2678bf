package io.refinery.engine.steps.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Refusal;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Secrets;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PseudonymizeTest {
  private static final Map<String, String> VARIABLES =
      Map.of(
          "REFINERY_SECRET_RFC_4231", "\u000b".repeat(20),
          "REFINERY_SECRET_OTHER", "another-key-of-some-length",
          "REFINERY_SECRET_SHORT", "hunter2",
          "DATABASE_PASSWORD", "not-for-flows-to-read");

  @Test
  void givesTheHmacOfTheStandardsFirstTestCase() {
    assertThat(run("rfc-4231", "{\"v\":\"Hi There\"}"))
        .containsExactly(
            "{\"v\":\"b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7\"}");
  }

  @Test
  void givesEqualKeysOnePseudonymForEachSecret() {
    List<String> output =
        run("other", "{\"v\":42}", "{\"v\":42.0}", "{\"v\":\"42\"}", "{\"v\":\"042\"}");
    assertThat(output.subList(0, 3)).containsOnly(output.get(0)).doesNotContain(output.get(3));
    assertThat(run("rfc_4231", "{\"v\":42}")).doesNotContainAnyElementsOf(output);
  }

  @ParameterizedTest
  @CsvSource({
    "DATABASE_PASSWORD, REFINERY_SECRET_DATABASE_PASSWORD",
    "../DATABASE_PASSWORD, no secret can have this name",
    "short, short enough to be guessed"
  })
  void refusesWithoutShowingAnyValue(String name, String message) {
    assertThatThrownBy(() -> run(name))
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal ->
                assertThat(refusal.problems().toString())
                    .contains(message)
                    .doesNotContain(VARIABLES.values()));
  }

  private static List<String> run(String secret, String... input) {
    Environment environment =
        new Environment(
            Environment.Mode.BOUNDED,
            Datasets.of(Map.of()),
            Clock.systemUTC(),
            Secrets.in(VARIABLES));
    String flow = Trial.flow("- {op: pseudonymize, column: v, secret: " + secret + "}");
    return Trial.runIn(environment, flow, RowSchema.UNKNOWN, input).output;
  }
}
