package io.refinery.engine.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.SuggestedCheck;
import io.refinery.engine.Trial;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChecksTest {
  private static final String ROW =
      """
      {"id":%d,"it's":"%s","mail":"u%d@example.org","at":{"post code":"%05d","floor":%s}}""";

  private final String[] rows =
      IntStream.range(0, 40)
          .mapToObj(
              i -> ROW.formatted(i, i % 2 == 0 ? "O'K" : "no", i / 2, i / 2, i == 0 ? null : i % 7))
          .toArray(String[]::new);
  private final List<SuggestedCheck> checks =
      Checks.from(ProfileTest.ofJson(rows).report(ProfileLevel.ADVANCED), false);

  private Trial run(List<SuggestedCheck> some, String... input) {
    return Trial.run(
        some.stream().map(check -> "- " + check.step()).collect(Collectors.joining("\n")), input);
  }

  @Test
  void theProfiledRowsPassEveryCheck() {
    assertThat(checks)
        .extracting(SuggestedCheck::title)
        .contains(
            "id never repeats",
            "it's is one of 'O''K', 'no'",
            "mail is a valid email",
            "at.post code has 5 characters",
            "at.floor is between 0 and 6");
    assertThat(run(checks, rows).output).hasSize(rows.length);
  }

  @Test
  void eachCheckCatchesARowThatBreaksIt() {
    String odd = ROW.replace("u%d@", "%d").formatted(1, "maybe", 1, 1_000_000, 99);
    for (SuggestedCheck check : checks) {
      Trial trial = run(List.of(check), rows[1], check.kind().equals("present") ? "{}" : odd);
      assertThat(trial.output).as(check.step()).hasSize(1);
    }
  }
}
